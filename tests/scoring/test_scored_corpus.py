import numpy as np
import pandas as pd
import polars as pl
import pytest

from lexprism import ScoredCorpus, Scorer, score_corpus
from lexprism.corpus import Corpus
from lexprism.errors import InputError, LexprismWarning
from lexprism.scoring.batches import ScorerSet
from lexprism.scoring.scored_input import ensure_scored, open_data, restore_scorer
from lexprism.tables import AmbiguousInputError, MemoryFile

LEXICON = {"drinks": ["tea"], "pets": ["dog", "cat"]}
COUNTER = Scorer(LEXICON, method="count")
DATA = {
    "person": ["ann", "ann", "bob", "bob"],
    "prompt": ["Write about your dog and your cat today"] * 4,
    "entry": ["Tea with the dog", "Tea, then more tea and a nap", None, "My cat is old"],
}
SUFFIXES = ["parquet", "csv", "xlsx", "jsonl", "sav"]


@pytest.fixture
def scored():
    return score_corpus(DATA, COUNTER, text_column="entry")


@pytest.fixture
def forbid_scoring(monkeypatch):
    return lambda: monkeypatch.setattr(ScorerSet, "prepare", lambda _: pytest.fail("scored"))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_saved_table_is_recognized_with_its_text_column(scored, tmp_path, suffix, forbid_scoring):
    scored.save(path := tmp_path / f"scores.{suffix}")
    forbid_scoring()
    loaded = ensure_scored(open_data(path))
    assert (loaded.categories, loaded.corpus.text_column) == (("drinks", "pets"), "entry")
    np.testing.assert_allclose(loaded.scores, scored.scores, rtol=1e-6)
    assert loaded.corpus.word_counts.tolist() == [4, 7, 0, 4]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_pooled_table_has_scores_and_no_texts(tmp_path, suffix):
    pooled = score_corpus(DATA, COUNTER, text_column="entry", group_by="person")
    pooled.save(path := tmp_path / f"people.{suffix}")
    loaded = ScoredCorpus.load(path)
    assert loaded.corpus.roles.text is None  # not `prompt`
    np.testing.assert_allclose(loaded.get_scores("drinks"), [300 / 11, 0], rtol=1e-6)
    with pytest.raises(InputError, match="no texts"):
        ensure_scored(loaded, Scorer({"rest": ["nap"]}, method="count"))


def test_parquet_records_scorer_roles_and_report(tmp_path):
    source = MemoryFile("in.csv", b"id,q1,q2\n1,Tea time,N/A\n")
    scored = score_corpus(source, COUNTER, text_column=["q1", "q2"])
    scored.save(path := tmp_path / "scores.parquet")
    loaded = ScoredCorpus.load(path)
    assert loaded.report == scored.report
    assert loaded.report.no_answer_count == 1
    assert loaded.records[0].description == COUNTER.describe()
    assert loaded.get_scale("pets") == COUNTER.scale
    assert (loaded.corpus.roles.question, loaded.corpus.roles.row) == ("question", "row")


def test_parquet_metadata_holds_no_reference_texts_or_terms(tiny_model, tmp_path):
    reference = [f"confidential entry number {n}" for n in range(60)]
    scorer = Scorer({"a": ["samovar"], "b": ["dog"]}, model=tiny_model, reference=reference)
    score_corpus(["Tea"], scorer).save(path := tmp_path / "scores.parquet")
    metadata = str(pl.read_parquet_metadata(path))
    assert "fingerprint" in metadata
    assert "confidential" not in metadata
    assert "samovar" not in metadata


def test_filter_of_loaded_table_streams_and_equals_filter_in_memory(scored, tmp_path, monkeypatch):
    condition = pl.col("drinks") >= pl.col("drinks").mean()
    expected = scored.to_frame().filter(condition)
    assert scored.filter(condition).to_frame().equals(expected)
    scored.save(tmp_path / "all.parquet")
    monkeypatch.setattr(Corpus, "_loaded", property(lambda _: pytest.fail("loaded all rows")))
    ScoredCorpus.load(tmp_path / "all.parquet").filter(condition).save(tmp_path / "some.parquet")
    assert ScoredCorpus.load(tmp_path / "some.parquet").to_frame().equals(expected)
    assert len(scored.filter(person="nobody").to_frame()) == 0


def test_corpus_options_apply_to_scores_in_memory(scored):
    selected = open_data(scored, where="person=bob", min_words=1)
    assert selected.to_frame()["entry", "pets"].rows() == [("My cat is old", 25)]


def test_save_never_replaces_the_loaded_file(scored, tmp_path):
    scored.save(path := tmp_path / "scores.parquet")
    with pytest.raises(InputError, match="also an input"):
        ScoredCorpus.load(path).filter(person="ann").save(path)


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_stored_scores_are_used_only_for_the_scorer_that_made_them(tiny_model, tmp_path, suffix):
    scorer = Scorer(LEXICON, model=tiny_model)
    score_corpus(DATA, scorer, text_column="entry").save(path := tmp_path / f"s.{suffix}")
    assert isinstance(open_data(path, Scorer(LEXICON, model=tiny_model)), ScoredCorpus)
    edited = scorer.replace(lexicon={"drinks": ["milk", "juice"], "pets": ["dog", "cat"]})
    for other in (edited, COUNTER):
        rescored = ensure_scored(open_data(path, other), other)
        np.testing.assert_allclose(rescored.scores, other.score_array(DATA["entry"]), atol=1e-3)
    assert isinstance(open_data(path, text_column="prompt"), Corpus)


def test_scorer_is_restored_from_parquet_unless_its_lexicon_changed(tmp_path):
    (lexicon := tmp_path / "mine.csv").write_text("category,term\ndrinks,tea\n")
    scorer = Scorer(lexicon, method="count")
    score_corpus(["Tea time"], scorer).save(path := tmp_path / "s.parquet")
    assert restore_scorer(ScoredCorpus.load(path)).fingerprint == scorer.fingerprint
    lexicon.write_text("category,term\ndrinks,milk\n")
    with pytest.raises(InputError, match="Cannot recreate"):
        restore_scorer(ScoredCorpus.load(path))


def test_files_of_different_scorers_are_not_combined(scored, tmp_path):
    scored.save(tmp_path / "a.parquet")
    other = COUNTER.replace(lexicon={"drinks": ["nap"], "pets": ["cat"]})
    score_corpus(DATA, other, text_column="entry").save(tmp_path / "b.parquet")
    with pytest.raises(InputError, match="different settings"):
        open_data(tmp_path)


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_input_column_with_a_category_name_gets_both_suffixes(tmp_path, suffix):
    scored = score_corpus({"pets": [3, 1], "text": ["My dog", "No tea"]}, COUNTER)
    with pytest.warns(LexprismWarning, match="'pets_input'.*'pets_score'"):
        scored.save(path := tmp_path / f"s.{suffix}")
    loaded = open_data(path, columns=["pets"])
    assert loaded.to_frame().columns == ["pets_input", "text", "word_count", "drinks", "pets_score"]
    assert loaded.get_scores("pets").tolist() == [50, 0]
    for name, message in (("Pets", "ambiguous"), ("pets_score", "holds lexprism's scores")):
        with pytest.raises(InputError, match=message):
            loaded.corpus.get_column(name)


@pytest.mark.parametrize(
    ("content", "outcome"),
    [
        ("text,word_count,mood\nTea with the dog,4,3.5\n", "mood"),
        ("arm,text,word_count,age\na,Tea with the dog,4,31\n", "arm"),
        ("arm,text,word_count,mood\na,Tea with the dog,212,3.5\n", "arm"),
    ],
)
def test_raw_table_with_its_own_word_count_is_not_a_scored_table(content, outcome):
    assert isinstance(open_data(MemoryFile("a.csv", content.encode()), columns=[outcome]), Corpus)


def test_outcome_among_possible_scores_raises_unless_a_scorer_is_given():
    data = pd.DataFrame({"text": ["Tea time"], "word_count": [2], "mood": [3.5], "stress": [1.5]})
    with pytest.raises(AmbiguousInputError, match="Pass --lexicon"):
        open_data(data, columns=["stress"])
    assert isinstance(open_data(data, COUNTER, columns=["stress"]), Corpus)


def test_outcome_appended_to_builtin_scores_is_an_input_column():
    frame = score_corpus(["Tea time"], Scorer(method="count")).to_frame()
    loaded = open_data(frame.with_columns(my_rating=2.5), columns=["my_rating"])
    assert (len(loaded.categories), loaded.corpus.get_column("my_rating")[0]) == (194, 2.5)


@pytest.mark.parametrize(
    ("header", "cell", "message"),
    [
        ("text_count,Word Count,drinks,pets", "1.5", "pooled scores"),
        ("text_count,word_count,drinks,pets", "#DIV/0!", "drinks"),
        ("text_count,word_count,drinks,pets", "inf", "drinks"),
    ],
)
def test_edited_pooled_table_raises_instead_of_scoring_another_column(header, cell, message):
    rows = [f"Write about your day,2,9,{value},0.5\n" for value in ("2.5", "0.5", cell)]
    source = MemoryFile("people.csv", f"prompt,{header}\n{''.join(rows)}".encode())
    with pytest.raises(InputError, match=message):
        _ = ensure_scored(open_data(source)).scores
