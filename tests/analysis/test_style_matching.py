import numpy as np
import polars as pl
import pytest

from lexprism import Scorer
from lexprism.analysis import style_matching as module
from lexprism.analysis.style_matching import style_matching
from lexprism.errors import InputError, LexprismWarning

pytestmark = pytest.mark.filterwarnings("ignore:In .* pairs a speaker has under")

CLASSES = [
    *("personal_pronoun", "impersonal_pronoun", "article", "preposition", "auxiliary"),
    *("adverb", "conjunction", "negation", "quantifier"),
]
TURNS = [
    ("x", "coach", "How was the walk to the lake?"),
    ("x", "client", "I didn't like it very much."),
    ("y", "client", "We were in a hurry, and it was late."),
    ("x", "client", "But the dog did."),
    ("y", "coach", "So you had no time for some tea?"),
]


def build_frame(turns):
    return pl.DataFrame(turns, ["conversation", "speaker", "text"], orient="row")


def compute_expected(first, second):
    """Return the published formula for two speakers, each given as (conversation, speaker)."""
    texts = [" ".join(t[2] for t in TURNS if t[:2] == key) for key in (first, second)]
    a, b = Scorer("style").score(texts).select(CLASSES).rows()
    return np.mean([1 - abs(x - y) / (x + y + 0.0001) for x, y in zip(a, b, strict=True)])


def test_matching_and_baseline_equal_formula():
    x, y = style_matching(build_frame(TURNS)).table.to_dicts()
    assert (x["conversation"], x["speaker_a"], x["speaker_b"]) == ("x", "coach", "client")
    assert (x["word_count_a"], x["word_count_b"]) == (7, 10)
    assert x["style_matching"] == pytest.approx(compute_expected(("x", "coach"), ("x", "client")))
    assert y["style_matching"] == pytest.approx(compute_expected(("y", "coach"), ("y", "client")))
    shuffled = [compute_expected((a, "coach"), (b, "client")) for a, b in ("xy", "yx")]
    assert [x["baseline"], y["baseline"]] == pytest.approx([np.mean(shuffled)] * 2)


@pytest.mark.parametrize("has_matching", [True, False])
def test_difference_detects_only_real_matching(has_matching):
    rng = np.random.default_rng(0)
    words = ["i", "it", "the", "of", "is", "very", "and", "not", "some", "tea"]
    turns = []
    for conversation in range(120):
        shared = rng.dirichlet([2] * len(words))
        for name in "ab":
            rates = shared if has_matching else rng.dirichlet([2] * len(words))
            text = " ".join(rng.choice(words, 200, p=rates))
            turns.append((conversation, f"{name}{conversation}", text))
    table = style_matching(build_frame(turns)).table
    assert table.equals(style_matching(build_frame(turns)).table)
    difference = table["difference"].mean()
    assert difference > 0.1 if has_matching else abs(difference) < 0.02


def test_single_conversation_has_all_pairs_and_no_baseline():
    result = style_matching({"speaker": ["<a>", "b", "c"], "text": ["I am", "We are", "The end"]})
    assert result.table.select("speaker_a", "speaker_b", "baseline").rows() == [
        ("<a>", "b", None),
        ("<a>", "c", None),
        ("b", "c", None),
    ]
    assert "&lt;a&gt;" in result._repr_html_()


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (("z", "coach", "Hello?"), "only one speaker.*z"),
        (("x", None, "Hello?"), "blank speaker.*6"),
    ],
)
def test_excluded_turn_is_reported_and_changes_nothing(turn, message):
    with pytest.warns(LexprismWarning, match=message):
        table = style_matching(build_frame([*TURNS, turn])).table
    assert table.equals(style_matching(build_frame(TURNS)).table)


def test_invalid_input_raises(monkeypatch):
    with pytest.raises(InputError, match="one speaker"):
        style_matching(build_frame(TURNS[:1]))
    with pytest.raises(InputError, match="Pass --speaker"):
        style_matching(build_frame(TURNS).rename({"speaker": "who"}))
    monkeypatch.setattr(module, "MAX_PAIRS", 1)
    with pytest.raises(InputError, match="2 pairs"):
        style_matching(build_frame(TURNS))
