import multiprocessing
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.corpus import open_corpus
from lexprism.errors import InputError
from lexprism.tables import AmbiguousInputError, MemoryFile

TURNS = {
    "speaker": ["Therapist", "Client", "Client ", "Observer", None],
    "session": [1, 1, 2, 2, 2],
    "text": ["How are you today?", "Fine.", "I slept badly again.", "Noted.", "Hm, yes."],
}


def open_csv(content, **options):
    return open_corpus(MemoryFile("in.csv", content.encode()), **options)


@pytest.mark.parametrize(
    "source",
    [
        ["Tea.", None],
        pd.Series(["Tea.", float("nan")], index=[3, 9]),
        pl.DataFrame({"text": ["Tea.", " "]}).lazy(),
        [{"text": "Tea."}, {"text": ""}],
    ],
)
def test_in_memory_sources_give_the_same_texts(source):
    assert open_corpus(source).texts == ["Tea.", None]


def test_list_of_existing_file_names_is_read_as_files(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,text\n1,Tea again\n")
    assert open_corpus([str(path)]).texts == ["Tea again"]


def test_missing_answer_codes_are_missing_texts_and_stay_in_the_rows():
    cells = ["NA", "n/a", "-99", ".", "#N/A", "", "None", "no", ":)", "99"]
    corpus = open_csv("id,text\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells)))
    assert corpus.texts == [None] * 6 + ["None", "no", ":)", "99"]
    assert corpus.frame["text"].fill_null("").to_list() == cells
    assert (corpus.report.no_answer_count, corpus.report.blank_count) == (5, 1)
    assert corpus.segment("sentence").frame["text"][0] == "NA"


def test_texts_are_cleaned_and_rows_are_not():
    corpus = open_corpus(["<p>Tea &amp; cake</p>", "<br>"])
    assert corpus.texts == ["Tea & cake", None]
    assert corpus.frame["text"][0] == "<p>Tea &amp; cake</p>"


@pytest.mark.parametrize(
    ("where", "row_numbers"),
    [
        ("speaker=client", [2, 3]),
        ("Speaker != Therapist", [2, 3, 4, 5]),
        (["speaker=Client", "speaker=Observer"], [2, 3, 4]),
        (["speaker=Client", "session=2"], [3]),
        ({"session": [1]}, [1, 2]),
        ("speaker=", [5]),
    ],
)
def test_where_selects_rows_and_keeps_their_numbers(where, row_numbers):
    corpus = open_corpus(TURNS, where=where)
    assert corpus.row_numbers.tolist() == row_numbers
    assert sum(corpus.report.excluded.values()) == 5 - len(row_numbers)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("speaker=Clinet", "Did you mean 'Client'"),
        ("speaker!=Terapist", "Did you mean 'Therapist'"),
        ("speakr=Client", "Did you mean 'speaker'"),
        ("session>=2", "COLUMN=VALUE"),
    ],
)
def test_invalid_where_is_rejected(where, message):
    with pytest.raises(InputError, match=message):
        len(open_corpus(TURNS, where=where))


def test_min_words_applies_to_whole_texts_before_segmentation():
    corpus = open_corpus(["One. Two. Three.", "One two", None], min_words=3).segment("sentence")
    assert corpus.frame["text", "row", "segment"].rows() == [
        ("One.", 1, 1),
        ("Two.", 1, 2),
        ("Three.", 1, 3),
    ]
    assert "2 by --min-words 3" in str(corpus.report)


def test_metadata_is_joined_after_and_before_where():
    metadata = {"Speaker": ["Client", "Therapist", "Unused"], "age": [30, 50, 70]}
    where = ["speaker!=Observer", "speaker!=", "age=30"]
    corpus = open_corpus(TURNS, metadata=metadata, where=where)
    assert corpus.frame["session", "age"].rows() == [(1, 30), (2, 30)]


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"session": [1], "arm": ["a"]}, r"no row with session='2' \(input row 3\)"),
        ({"session": [1, 2, 2], "arm": ["a", "b", "b"]}, "repeats session='2' in rows 2 and 3"),
        ({"session": ["01", "02"], "arm": ["a", "b"]}, "It has session='01'. Pass --ids merge"),
        ({"person": [1]}, "shares no column"),
    ],
)
def test_absent_or_repeated_metadata_key_is_named(metadata, message):
    with pytest.raises(InputError, match=message):
        len(open_corpus(TURNS, metadata=metadata))


@given(st.lists(st.tuples(*[st.sampled_from(["tea", "a b", None])] * 2)), st.integers(1, 5))
def test_several_text_columns_equal_an_unpivot(answers, batch_size):
    frame = pl.DataFrame(answers, {"q1": pl.String, "q2": pl.String}, orient="row")
    frame = frame.with_row_index("id")
    corpus = open_corpus(frame, text_column=["q1", "q2"])
    expected = frame.unpivot(index="id").sort("id", "variable").rows()
    batches = list(corpus.iter_batches(batch_size))
    assert [row for b in batches for row in b.rows["id", "question", "text"].rows()] == expected
    assert all(0 < len(batch) <= batch_size for batch in batches)


def test_files_with_different_text_columns_raise_unless_both_are_named():
    files = [
        MemoryFile("w1.csv", b"id,text\n1,happy day\n"),
        MemoryFile("w2.csv", b"id,answer\n2,sad day\n"),
    ]
    with pytest.warns(UserWarning), pytest.raises(AmbiguousInputError, match=r"w2\.csv"):
        open_corpus(files, columns=["id"])
    with pytest.warns(UserWarning):
        assert open_corpus(files, text_column=["text", "answer"]).texts == ["happy day", "sad day"]


def test_column_of_ids_named_text_is_not_scored_silently():
    with pytest.raises(AmbiguousInputError, match="body"):
        open_csv("text,body\nT1,I was happy all day long\nT2,I was sad all day long\n")


def test_column_name_that_looks_like_a_pattern():
    corpus = open_csv("^x$,^t$\na,One more. Two more.\nb,Three\n", text_column="^t$", where="^x$=a")
    assert corpus.segment("sentence").texts == ["One more.", "Two more."]


def test_filter_aggregates_over_all_batches():
    corpus = open_corpus({"n": range(10_000), "text": ["tea"] * 10_000})
    selected = corpus.filter(pl.col("n") > pl.col("n").mean())
    assert selected.row_numbers.tolist() == list(range(5001, 10_001))


def test_unknown_keyword_is_rejected():
    with pytest.raises(TypeError, match="min_word"):
        open_corpus(TURNS, min_word=3)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_forked_child_raises_instead_of_deadlocking():
    code = (
        "import multiprocessing; from lexprism.corpus import open_corpus; open_corpus(['a']).texts;"
        "multiprocessing.get_context('fork').Pool(1).apply_async(open_corpus, [['a']]).get(30)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "get_context('spawn')" in result.stderr
