import pickle
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pytest
from contentcoder.ContentCoder import ContentCoder
from hypothesis import given, settings
from hypothesis import strategies as st

from lexprism.lexicon import Lexicon, Matcher
from lexprism.lexicon.formats.writing import serialize_lexicon
from lexprism.lexicon.patterns import WildcardIndex, mark_wildcards
from lexprism.tables import MemoryFile
from lexprism.text.words import count_words

FIXTURES = Path(__file__).parents[1] / "fixtures" / "dictionaries"


def count_hits(lexicon, text):
    """Return weighted word counts by category, without the zeros."""
    lexicon = Lexicon.load(lexicon)
    (total,), (row,) = Matcher(lexicon).count([text])
    return {n: round(v * total / 100, 9) for n, v in zip(lexicon.names, row, strict=True) if v}


WORDS = ["ice", "iced", "cream", "creamy", "scream", "don't", "well-known", "#tag", "3.5", "рад"]
WILDCARDS = ["ic*", "ice*", "cream*", "*cream", "*my", "sc*eam", "*-kno*", "ра*"]
terms = st.lists(st.sampled_from(WORDS + WILDCARDS), min_size=1, max_size=3).map(" ".join)
weights = st.sampled_from([1, 1, 2, -0.5])
lexicons = st.dictionaries(
    st.sampled_from("abc"), st.dictionaries(terms, weights, min_size=1, max_size=8), min_size=1
).map(Lexicon)
texts = st.lists(
    st.tuples(
        st.sampled_from([*WORDS, "ICE", "Cream", "the"]), st.sampled_from([" ", " ", ", ", "; "])
    ).map("".join),
    max_size=15,
).map("".join)


@settings(max_examples=200)
@given(lexicons, st.lists(texts, max_size=5))
def test_counts_equal_contentcoder(lexicon, texts):
    oracle = ContentCoder(
        dictString=serialize_lexicon(lexicon, "a.dicx").decode(), dictFormat="2022"
    )
    totals, percentages = Matcher(lexicon).count(texts)
    for text, total, row in zip(texts, totals, percentages, strict=True):
        expected = oracle.Analyze(text)
        assert total == expected["WC"]
        assert row.tolist() == pytest.approx([expected[name] for name in lexicon.names])


@given(lexicons, texts)
def test_matches_add_up_to_the_counts(lexicon, text):
    matches = Matcher(lexicon).matches(text)
    sums = {n: sum(m.words * m.weights.get(n, 0) for m in matches) for n in lexicon.names}
    assert {name: value for name, value in sums.items() if value} == count_hits(lexicon, text)


@given(lexicons, st.lists(texts, max_size=5))
def test_selecting_category_changes_no_count(lexicon, texts):
    alone = Matcher(lexicon.select(lexicon.names[-1])).count(texts)[1]
    np.testing.assert_array_equal(alone, Matcher(lexicon).count(texts)[1][:, -1:])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Over the MOON.", {"mood": 3, "upbeat": 3}),
        ("the moon", {"hedge": 1}),
        ("gleek", {"hedge": 1}),
        ("gleeful :-) (:", {"mood": 3, "upbeat": 3}),
        ("24 7", {"worry": 2}),
        ("100% of 100", {"hedge": 1}),
    ],
)
def test_phrases_wildcards_and_punctuation(text, expected):
    assert count_hits(FIXTURES / "hierarchical.dic", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pretty much", {"hedge": 1}),
        ("much too pretty", {"feeling": 1}),
        ("we fancy", {"speaker": 1, "feeling": 1, "clock": 1}),
        ("would, fancy", {"wish": 1, "feeling": 1, "clock": 1}),
        ("we all fancy", {"speaker": 1, "filler": 1, "clock": 1}),
    ],
)
def test_conditions(text, expected):
    assert count_hits(FIXTURES / "conditional.dic", text) == expected


def test_condition_works_after_its_category_is_dropped_or_renamed():
    lexicon = Lexicon.load(FIXTURES / "conditional.dic")
    assert count_hits(lexicon.select("feeling"), "we fancy") == {"feeling": 1}
    assert count_hits(lexicon.rename("speaker", "us"), "we fancy")["feeling"] == 1


def test_matches_do_not_cross_texts():
    lexicon = Lexicon.load(FIXTURES / "conditional.dic").add_terms("clock", ["ice cream"])
    texts = ["ice", "cream we", "fancy pretty", "much", "", "so pretty much"] * 400
    matcher = Matcher(lexicon)
    alone = np.vstack([matcher.count([text])[1] for text in texts[:6]])
    np.testing.assert_array_equal(matcher.count(texts)[1], np.tile(alone, (400, 1)))


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("don't", "Don’t", 1),
        ("don’t", "don't", 1),
        ("alegría", "¡ALEGRI\u0301A!", 1),
        ("開心", "我今天很開心", 2),
        ("開心*", "我今天很開心啊", 2),
        ("開心", "我 今天 很 開心", 1),
        ("سعيد*", "أنا سعيدة", 1),
        (r"f\*ck", "f*ck flock", 2),
        ("kind * heart", "kind of heart", 3),
        ("well, well", "Well, well. Well well", 2),
        ("! i", "Yes! I do, I do", 1),
        ("not happy", "It did not. Happy days", 0),
        ("not happy", "It did not.Happy days? Not, happy", 2),
        ("not happy", "It did not\nHappy days\nwere not\nhappy, not... happy", 4),
        ("mr right", "Dear Mr. Right", 2),
        ("amour", "L'amour d’amour", 2),
        ("won", "won't", 0),
        ("you", "d'you", 1),
        ("gloom*", "#gloomy @gloomy", 1),
        ("hard work*", "hard-working, hard-won", 1),
        ("hard", "hard-working", 0),
        ("地球温暖化", "地球 温暖 化", 3),
        ("温暖化*", "地球 温暖 化学", 2),
        ("研究生", "研究 生命", 0),
        ("開心", "我不想開，心裡很累", 0),
        (r"wom\?n", "woman women womn wommen", 2),
        (r"*b\?d*s", "bids abodes bds", 2),
        ("kind (of)", "kind of kind. Of", 1),
        ("*a*a*a*a*a*b", "a" * 10**5, 0),
    ],
    ids=lambda value: str(value)[:12],
)
def test_spellings(term, text, expected):
    assert count_hits({"c": [term]}, text).get("c", 0) == expected


def test_opposite_pole_subtracts():
    lexicon = {"mood": {"terms": ["glad"], "opposite": ["sad", "low*"]}}
    assert count_hits(lexicon, "glad, then sad and lower") == {"mood": -1}


def test_word_count_never_depends_on_the_dictionary():
    texts = ["over the moon", "100% :-) 24 7", "!!!"]
    totals, _ = Matcher(Lexicon.load(FIXTURES / "hierarchical.dic")).count(texts)
    assert totals.tolist() == count_words(texts).tolist() == [3, 4, 0]


def test_no_texts_and_no_terms():
    matcher = Matcher(Lexicon({"hope": ["I am hopeful for the best."]}))
    assert matcher.count([])[1].shape == (0, 1)
    assert matcher.count(["I am hopeful"])[1].tolist() == [[0]]


def test_matcher_can_be_pickled():
    matcher = pickle.loads(pickle.dumps(Matcher(Lexicon({"a": ["ice cream"]}))))
    (match,) = matcher.matches("An Ice  cream!")
    assert (match.start, match.end, match.words) == (3, 13, 2)


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        (":*", "night :* :* :*", 75),
        ("%)", "night %) %) %)", 75),
        ("!", "!!!", 100),
        ("*", "* b", 50),
    ],
)
def test_share_of_punctuation_term_is_at_most_100(term, text, expected):
    assert Matcher(Lexicon({"c": [term]})).count([text])[1].tolist() == [[expected]]


def test_punctuation_term_does_not_change_other_categories():
    assert Matcher(Lexicon({"a": ["!"], "b": ["go"]})).count(["go on!!"])[1].tolist() == [[50, 50]]


@pytest.mark.parametrize(
    "source",
    [{"c": {"fine print": 0, "fine": 1}}, MemoryFile("c.txt", b"fine print\t0\nfine\t1\n")],
)
def test_zero_weight_phrase_consumes_its_words(source):
    lexicon = Lexicon.from_dict(Lexicon.load(source).to_dict())
    assert count_hits(lexicon, "read the fine print, fine") == {"c": 1}


def test_removed_term_consumes_no_words():
    lexicon = Lexicon({"c": ["fine print", "fine"]}).remove_terms("c", "fine print")
    assert count_hits(lexicon, "fine print") == {"c": 1}


def test_shorter_phrase_matches_if_longer_one_crosses_sentence():
    lexicon = {"long": ["ice cream van"], "short": ["ice cream"], "word": ["van"]}
    assert count_hits(lexicon, "Ice cream. Van") == {"short": 2, "word": 1}


@pytest.mark.parametrize("text", ["白 俄罗斯", "白俄罗斯", "白俄 罗斯"])
def test_longest_term_wins_in_any_segmentation(text):
    assert Matcher(Lexicon({"a": ["俄罗斯"], "b": ["白俄罗斯"]})).count([text])[1].tolist() == [
        [0, 100]
    ]


CONTEXT_DIC = b"""%
1\tfunction\n31\tposemo\n53\tdiscrep
%
like\t1\n(i) like*\t31\n(did not) like\t31\n(53) like*\t31\nwould\t53\ni\t1\nlike it\t53
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("like a cat", {"function": 1}),
        ("I like cats, I liked dogs", {"function": 2, "posemo": 2}),
        ("did not like, not like", {"function": 1, "posemo": 1}),
        ("we would like", {"discrep": 1, "posemo": 1}),
        ("So would I. Like him", {"function": 2, "discrep": 1}),
        ("I like it", {"function": 1, "discrep": 2}),
        ("liked", {}),
    ],
)
def test_context_terms(text, expected):
    lexicon = Lexicon.load(MemoryFile("a.dic", CONTEXT_DIC))
    saved = Lexicon.load(MemoryFile("b.dic", lexicon.to_bytes("b.dic")))
    renamed = lexicon.rename("discrep", "wish")
    assert count_hits(lexicon, text) == count_hits(saved, text) == expected
    assert count_hits(renamed, text).get("posemo") == expected.get("posemo")
    assert (
        Matcher(lexicon).count(["would", text])[1][1].tolist()
        == Matcher(lexicon).count([text])[1][0].tolist()
    )


def test_condition_ends_with_its_sentence():
    assert count_hits(FIXTURES / "conditional.dic", "So pretty. Much later") == {"feeling": 1}


@settings(max_examples=200)
@given(
    st.sets(st.from_regex(r"[ab*?]{0,4}a[ab*?]{0,3}", fullmatch=True)), st.text("ab", max_size=8)
)
def test_wildcard_index_equals_fnmatch(globs, word):
    patterns = {g: mark_wildcards(g.replace("?", r"\?")) for g in globs if {"*", "?"} & set(g)}
    expected = {pattern for glob, pattern in patterns.items() if fnmatchcase(word, glob)}
    assert sorted(WildcardIndex({*patterns.values()}).find_patterns(word)) == sorted(expected)
