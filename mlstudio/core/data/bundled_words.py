"""What the bundled tables' columns and values are called in the user's language."""

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.data.bundled import BUNDLED
from mlstudio.core.data.dataset import Dataset

# fmt: off
_FROM_CHINESE = {
    "编号": N_("number"), "色泽": N_("colour"), "青绿": N_("green"), "乌黑": N_("dark"),
    "浅白": N_("light"), "根蒂": N_("root"), "蜷缩": N_("curly"), "稍蜷": N_("slightly curly"),
    "硬挺": N_("stiff"), "敲声": N_("sound"), "浊响": N_("muffled"), "沉闷": N_("dull"),
    "清脆": N_("crisp"), "纹理": N_("texture"), "清晰": N_("clear"),
    "稍糊": N_("slightly blurry"), "模糊": N_("blurry"), "脐部": N_("navel"),
    "凹陷": N_("hollow"), "稍凹": N_("slightly hollow"), "平坦": N_("flat"), "触感": N_("touch"),
    "硬滑": N_("hard"), "软粘": N_("soft"), "密度": N_("density"), "含糖率": N_("sugar"),
    "好瓜": N_("quality"), "是": N_("good"), "否": N_("bad"),
}
_ENGLISH = (
    N_("sepal length"), N_("sepal width"), N_("petal length"), N_("petal width"), N_("species"),
    N_("setosa"), N_("versicolor"), N_("virginica"), N_("alcohol"), N_("malic acid"), N_("ash"),
    N_("alcalinity of ash"), N_("magnesium"), N_("total phenols"), N_("flavanoids"),
    N_("nonflavanoid phenols"), N_("proanthocyanins"), N_("color intensity"), N_("hue"),
    N_("proline"), N_("cultivar"), N_("age"), N_("sex"), N_("blood pressure"),
    N_("total cholesterol"), N_("cholesterol/HDL"), N_("log triglycerides"), N_("glucose"),
    N_("progression"), N_("diagnosis"), N_("benign"), N_("malignant"), N_("mean radius"),
    N_("radius error"), N_("worst radius"), N_("mean texture"), N_("texture error"),
    N_("worst texture"), N_("mean perimeter"), N_("perimeter error"), N_("worst perimeter"),
    N_("mean area"), N_("area error"), N_("worst area"), N_("mean smoothness"),
    N_("smoothness error"), N_("worst smoothness"), N_("mean compactness"),
    N_("compactness error"), N_("worst compactness"), N_("mean concavity"), N_("concavity error"),
    N_("worst concavity"), N_("mean concave points"), N_("concave points error"),
    N_("worst concave points"), N_("mean symmetry"), N_("symmetry error"), N_("worst symmetry"),
    N_("mean fractal dimension"), N_("fractal dimension error"), N_("worst fractal dimension"),
    N_("order id"), N_("distance"), N_("queue"), N_("cooks"), N_("weather"), N_("dry"), N_("rain"),
    N_("snow"), N_("bill"), N_("temperature"), N_("minutes"),
)
# fmt: on


def local_words(data: Dataset) -> dict[str, str]:
    """From each word as it is published to the user's. Other tables keep their own words."""
    if data.source not in BUNDLED:
        return {}
    return {word: _(_FROM_CHINESE.get(word, word)) for word in (*_FROM_CHINESE, *_ENGLISH)}
