from hypothesis import given, settings
from hypothesis import strategies as st

from mlstudio.core.models import FILES, all_models
from mlstudio.core.models.spec import Spec, parameters_of
from mlstudio.core.notes import StudioError

KEYS = sorted({p.key for model in all_models() for p in parameters_of(model)})
VALUES = st.sampled_from(["0", "1", "2.5", "-1", "1e400", "nan", "rbf", "TRUE", "+- -+", "1 2", ""])
PAIRS = st.lists(
    st.tuples(st.sampled_from(KEYS), VALUES | st.text(max_size=4)).map("=".join), max_size=2
)
SPECS = st.tuples(st.sampled_from(list(FILES)), PAIRS.map(",".join)).map(":".join)


@settings(max_examples=500)
@given(SPECS | st.text(max_size=20))
def test_any_text_is_a_spec_that_reads_back_or_a_clear_error(text):
    try:
        spec = Spec.of(text)
    except StudioError as error:
        assert str(error).endswith(".")
    else:
        assert Spec.of(str(spec)) == spec
