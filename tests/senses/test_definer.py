import json
import subprocess
import sys
from collections import Counter

import pandas as pd
import polars as pl
import pytest

import lexprism
from lexprism.encoders import load_encoder
from lexprism.errors import InputError, LexprismWarning
from lexprism.senses import Definer, embedding, generation, same_sense
from lexprism.senses.supplement import SUPPLEMENT_NAME, parse_marked_sentence

FISH, GUITAR = "bass%1:05:00::", "bass%1:06:00::"
LAKE, BAND = "We caught two bass in the lake.", "She tuned her bass before the concert."


@pytest.fixture
def definer(tiny_dictionary):
    return Definer()


@pytest.fixture
def encode_counts(monkeypatch):
    """The number of times that each passage was encoded."""
    counts, embed = Counter(), embedding.embed_document_tokens

    def embed_and_count(encoder, texts):
        counts.update(texts)
        return embed(encoder, texts)

    monkeypatch.setattr(embedding, "embed_document_tokens", embed_and_count)
    return counts


def define_marked(marked, **options):
    options.setdefault("semcor", False)
    sentence, start, end = parse_marked_sentence(marked)
    return lexprism.define(sentence[start:end], sentence, start=start, xsense=False, **options)


def test_context_selects_sense(definer):
    result = definer.define("bass", LAKE, xsense=False)
    assert (result.sense, result.source, result.synonyms) == (FISH, "dictionary", ("sea bass",))
    [other] = result.alternatives
    total = result.confidence + other.confidence + result.no_sense_probability
    assert (other.sense, total) == (GUITAR, pytest.approx(1, abs=1e-3))
    assert definer.define("bass", BAND, xsense=False).sense == GUITAR


def test_result_names_its_dictionary(definer):
    rodent = definer.define("mouse", "The cat ate a mouse.", xsense=False)
    device = definer.define("mouse", "Plug the mouse into the laptop.", xsense=False)
    assert (rodent.dictionary, device.dictionary) == ("WordNet 3.0", SUPPLEMENT_NAME)
    assert "model-written" in device.basis


def test_repeated_word_warns_and_start_selects(definer):
    text = "He caught a bass in the lake. Later he played bass guitar in the band."
    with pytest.warns(LexprismWarning, match="occurs 2 times.* 46"):
        assert definer.define("bass", text, xsense=False).start == 12
    second = definer.define("bass", text, start=46, xsense=False)
    assert (second.start, second.end, second.sense) == (46, 50, GUITAR)


def test_query_form_restricts_lemma(definer):
    result = definer.define("see", "I saw the moon.", xsense=False)
    assert (result.word, result.lemma, result.alternatives) == ("saw", "see", ())


def test_unlisted_pos_is_ignored_with_warning(definer):
    with pytest.warns(LexprismWarning, match="was ignored"):
        assert definer.define("bass", LAKE, pos="VERB", xsense=False).sense == FISH


@pytest.mark.parametrize(
    ("word", "sentence", "options", "message"),
    [
        ("", LAKE, {}, "word must be a nonempty string"),
        ("bass", None, {}, "sentence must be a nonempty string"),
        (LAKE, "bass", {}, "word first"),
        ("bsas", LAKE, {}, "not in the sentence. Did you mean 'bass'"),
        ("bass", LAKE, {"start": "3"}, "integer"),
        ("bass", LAKE, {"pos": "thing"}, "not a part of speech"),
    ],
)
def test_invalid_arguments_are_rejected(definer, word, sentence, options, message):
    with pytest.raises(InputError, match=message):
        definer.define(word, sentence, **options)


def test_define_many_preserves_order_and_allows_unlisted_words(definer):
    results = definer.define_many([(BAND, 14, 18), (LAKE, 0, 2), (LAKE, 14, 18, "bass", "NN")])
    assert [result and result.sense for result in results] == [GUITAR, None, FISH]
    assert definer.define_many([]) == []
    with pytest.raises(InputError, match="not a span"):
        definer.define_many([(LAKE, 14, 99)])


def test_only_surrounding_passage_is_encoded(definer, encode_counts):
    text = "Nothing happened that day. " * 500 + LAKE + " Nothing happened after it." * 500
    result = definer.define("bass", text, xsense=False)
    assert (result.sense, text[result.start : result.end]) == (FISH, "bass")
    assert max(map(len, encode_counts)) <= 600


def test_each_sentence_is_encoded_once(definer, encode_counts):
    shared = "I saw a bass."
    rows = {"word": ["bass", "saw", "bass", "bass"], "sentence": [shared, shared, LAKE, shared]}
    table = definer.define_table(rows)
    assert encode_counts[shared] == encode_counts[LAKE] == 1
    single = definer.define("bass", LAKE, xsense=False)
    assert single.confidence == pytest.approx(table["confidence"][2], abs=2e-3)


def test_table_preserves_rows_columns_and_index(definer):
    table = pd.DataFrame(
        {"Word": ["bass", None, "we"], "SENTENCE": [BAND, None, LAKE], "source": list("abc")},
        index=[0, 2, 7],
    )
    result = definer.define_table(table)
    added = ["sense", "definition", "confidence", "source", "dictionary"]
    assert list(result.columns) == ["Word", "SENTENCE", "source_input", *added]
    assert result["sense"].dropna().to_dict() == {0: GUITAR}
    assert result["source"].dropna().to_dict() == {0: "dictionary", 7: "none"}
    assert definer.define_table(pl.DataFrame(schema=["word", "sentence"])).columns[2:] == added


def test_invalid_rows_are_reported_and_others_defined(definer):
    rows = {"word": ["bass", "trout", "bass"], "sentence": [LAKE] * 3, "start": ["14", "", "1.5"]}
    with pytest.warns(LexprismWarning, match=r"rows 2, 3\. Row 2: The word 'trout'"):
        assert definer.define_table(rows)["sense"].to_list() == [FISH, None, None]
    with pytest.raises(InputError, match="No row is valid"):
        definer.define_table({"word": [LAKE], "sentence": ["bass"]})


@pytest.mark.filterwarnings("ignore:Confidences are calibrated")
@pytest.mark.parametrize("model", ["mpnet", "minilm"])
def test_case_of_glossary_headword_is_irrelevant(no_corpora, model):
    def define_with(headword):
        glossary = [
            {"word": headword, "definition": "a fish of lakes", "examples": "He caught a bass."},
            {"word": "bass", "definition": "a low musical voice", "examples": "He sings bass."},
        ]
        result = define_marked("We caught two [bass] before noon.", glossary=glossary, model=model)
        return result.sense, result.confidence

    assert define_with("BASS") == define_with("bass")
    assert define_with("BASS")[0] == "bass#1"


def test_glossary_and_texts_stay_out_of_cache(no_corpora, tiny_model, tmp_path, monkeypatch):
    def define_and_list_cache(word):
        glossary = {word: [{"definition": "a fruit", "examples": [f"A ripe {word}."]}, "a tree"]}
        with pytest.warns(LexprismWarning, match="calibrated for the default model"):
            result = define_marked(f"I hid a [{word}].", glossary=glossary, model=tiny_model)
        assert (result.dictionary, result.semcor) == ("the glossary", False)
        return {path: path.stat().st_size for path in (tmp_path / "cache").rglob("*")}

    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path / "cache"))
    assert define_and_list_cache("quince") == define_and_list_cache("medlar")


def test_confidence_of_single_sense_depends_on_its_fit():
    glossary = {"bass": "a spiny fish of lakes and rivers"}
    fitting = define_marked("We caught two [bass] in the lake.", glossary=glossary)
    unrelated = define_marked("He sings [bass] in the choir.", glossary=glossary)
    assert unrelated.confidence < fitting.confidence < 1


def test_unpaired_surrogate_preserves_offsets(definer):
    assert definer.define("bass", f"\ud83d {LAKE}", xsense=False).start == 16
    assert definer.define_many([(f"\ud83d {LAKE}", 16, 20)])[0].sense == FISH


def test_same_sense(tiny_dictionary):
    river = "He fished for bass in the river."
    assert same_sense("bass", LAKE, river) > 0.5 > same_sense("bass", LAKE, BAND)
    assert same_sense("zorb", "The zorb rolled away.", "A zorb rolled past.") > 0.5
    assert Definer().same_sense([]) == []


def test_generated_definition_is_never_the_result(tiny_dictionary, monkeypatch):
    monkeypatch.setattr(generation, "MIN_FIT", 1.0)
    assert lexprism.define("bass", LAKE).generated is None
    monkeypatch.setattr(generation, "MIN_FIT", -1.0)
    listed = lexprism.define("bass", LAKE)
    assert (listed.source, listed.definition) == ("dictionary", "a spiny fish of lakes")
    assert listed.generated and all(d.words and 0 < d.weight <= 1 for d in listed.dimensions)
    assert json.loads(json.dumps(listed.to_dict())) == listed.to_dict()

    unlisted = lexprism.define("lake", f"<script>{LAKE}")
    assert (unlisted.source, unlisted.definition, unlisted.confidence) == ("none", "", None)
    for result in (listed, unlisted):
        assert "Generated by xSense" in result._repr_html_()
        assert "<script>" not in result._repr_html_()


def test_generated_definition_that_does_not_fit_is_withheld():
    encoder = load_encoder()
    vectors = embedding.embed_spans(encoder, [(LAKE, 14, 18)] * 2)
    fits = generation.compute_fits(encoder, ["a freshwater fish", "move or turn quickly"], vectors)
    assert fits[0] > generation.MIN_FIT > fits[1]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("We caught two [bass] before noon.", "fish"),
        ("We sat on the [bank] of the river.", "sloping land"),
        ("I left the [bank] with my cash and walked along the river bank", "financial|banking"),
        ("She opened a [can] of beans.", "container"),
        ("We flew to [Turkey] last May.", "republic"),
        ("The [geese] flew south.", "bird"),
    ],
)
def test_shipped_weights_select_sense_in_use(real_wordnet, marked, expected):
    definition = define_marked(marked).definition
    assert any(part in definition for part in expected.split("|"))


@pytest.mark.parametrize(
    "marked",
    ["We baked bread during [lockdown], at the height of the pandemic.", "He [ghosted] me again."],
)
def test_modern_sense_comes_from_supplement(real_wordnet, marked):
    assert define_marked(marked).dictionary == SUPPLEMENT_NAME


@pytest.mark.parametrize(
    "marked",
    [
        "She whispered [lest] the baby wake.",
        "[It's] raining.",
        "I [can] come on Friday.",
        "They [will] be late.",
        "That was so [wierd].",
        "I asked [Sue] to drive.",
    ],
)
def test_function_word_misspelling_or_name_has_no_definition(real_wordnet, marked):
    result = define_marked(marked)
    assert (result.source, result.sense, result.definition) == ("none", None, "")
    assert result.no_sense_probability > 0.5


def test_semcor_is_encoded_only_for_competing_senses(tiny_semcor, tiny_dictionary, encode_counts):
    assert not lexprism.define("bass", "A bass.", xsense=False, semcor=False).semcor
    assert lexprism.define("turn off", "Turn off the lamp.", xsense=False).semcor
    assert not any("Pike" in text for text in encode_counts)
    assert lexprism.define("bass", "A bass.", xsense=False).semcor
    assert "The bass" in encode_counts


def test_no_heavy_library_is_imported():
    script = (
        "import sys, lexprism; lexprism.define('a', 'a b', glossary={'a': ['x', 'y']});"
        "print([name for name in ('torch', 'nltk', 'polars', 'sklearn') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
