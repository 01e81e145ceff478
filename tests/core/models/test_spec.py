from hypothesis import given, settings
from hypothesis import strategies as st

from mlstudio.core.base.notes import StudioError
from mlstudio.core.learning.spec import parameters_of
from mlstudio.core.models import all_models, spec_of
from tests.course_tables import MODEL_IDS

KEYS = sorted({p.key for model in all_models() for p in parameters_of(model)})
VALUES = st.sampled_from(["0", "1", "2.5", "-1", "1e400", "nan", "rbf", "TRUE", "+- -+", "1 2", ""])
PAIRS = st.lists(
    st.tuples(st.sampled_from(KEYS), VALUES | st.text(max_size=4)).map("=".join), max_size=2
)
SPECS = st.tuples(st.sampled_from(list(MODEL_IDS)), PAIRS.map(",".join)).map(":".join)


@settings(max_examples=500)
@given(SPECS | st.text(max_size=20))
def test_any_text_is_a_spec_that_reads_back_or_a_clear_error(text):
    try:
        spec = spec_of(text)
    except StudioError as error:
        assert str(error).endswith(".")
    else:
        assert spec_of(str(spec)) == spec
