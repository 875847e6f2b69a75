import numpy as np
import polars as pl
import pytest

from lexprism.errors import InputError, LexprismWarning
from lexprism.jobs import ScoringJob, score_file
from lexprism.scoring.batches import ScorerSet
from lexprism.tables import MemoryFile, read_table, workbook
from lexprism.tables.limits import MAX_CHARACTERS


def score_csv(content, scorer, name="notes.csv", **options):
    return pl.concat(
        ScoringJob(MemoryFile(name, content.encode()), scorer, **options).iter_frames()
    )


def test_output_has_unchanged_input_columns_then_scores(counter):
    frame = score_csv("id,drinks,text\n007,NA,Tea and a dog\n008,no,\n009,null,None\n", counter)
    assert frame.columns == ["id", "drinks_input", "text", "word_count", "drinks_score", "pets"]
    assert frame.rows() == [
        ("007", "NA", "Tea and a dog", 4, 25, 25),
        ("008", "no", None, None, None, None),
        ("009", "null", "None", 1, 0, 0),
    ]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_file_scores_equal_scorer_scores(posts, encoder_scorer, tmp_path, suffix):
    score_file(posts, output := tmp_path / f"out.{suffix}", encoder_scorer, batch_size=7)
    frame, input_frame = read_table(output), read_table(posts)
    assert frame[input_frame.columns].rows() == input_frame.rows()
    expected = encoder_scorer.score(input_frame["text"])
    np.testing.assert_allclose(frame[expected.columns].cast(pl.Float64), expected, atol=1e-3)
    assert sorted(tmp_path.iterdir()) == [output, posts]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize(
    ("by", "group_by", "added"),
    [
        ("document", None, ["id", "text"]),
        ("sentence", None, ["id", "text", "row", "segment"]),
        ("document", "id", ["id", "text_count"]),
    ],
)
def test_header_only_input_yields_every_column(counter, tmp_path, suffix, by, group_by, added):
    source, output = MemoryFile("a.csv", b"id,text\n"), tmp_path / f"out.{suffix}"
    score_file(source, output, counter.replace(by=by), group_by=group_by)
    frame = read_table(output)
    assert (frame.columns, frame.height) == ([*added, "word_count", "drinks", "pets"], 0)


@pytest.mark.parametrize("by", ["sentence", 3])
@pytest.mark.parametrize("batch_size", [1, 100])
def test_segments_equal_those_of_the_scorer(counter, by, batch_size):
    texts, scorer = ["Tea is hot. My dog is not.", None, "A cat."], counter.replace(by=by)
    content = pl.DataFrame({"id": ["a", "b", "c"], "text": texts}).write_csv()
    frame, expected = score_csv(content, scorer, batch_size=batch_size), scorer.score(texts)
    expected = expected.with_columns(pl.col("text").replace("", None))
    assert frame[expected.columns].rows() == expected.rows()
    assert frame["id"].rle_id().to_list() == frame["row"].rle_id().to_list()


def test_scores_come_from_the_text_before_its_apostrophe(counter, tmp_path):
    with pytest.warns(LexprismWarning, match="1 cell"):
        score_file(MemoryFile("a.txt", b"-tea please"), tmp_path / "out.csv", counter)
    assert read_table(tmp_path / "out.csv").row(0) == ("-tea please", "2", "50.0", "0.0")


@pytest.mark.parametrize(
    ("last_line", "name", "message"),
    [
        ("x" * 40_000, "out.xlsx", "cell holds 32,767 characters"),
        ("one\ntoo many", "out.xlsx", "holds 10 rows"),
        ("x" * (MAX_CHARACTERS + 1), "out.csv", "Row 10 has a text of more than"),
        ("fine", "out.txt", "End its name in"),
    ],
    ids=["cell", "rows", "text", "format"],
)
def test_limits_are_checked_before_scoring(
    counter, tmp_path, monkeypatch, last_line, name, message
):
    monkeypatch.setattr(workbook, "MAX_ROWS", 10)
    monkeypatch.setattr(ScorerSet, "score_texts", lambda *_, **__: pytest.fail("scored"))
    source = MemoryFile("a.txt", ("tea\n" * 9 + last_line).encode())
    with pytest.raises(InputError, match=message):
        score_file(source, tmp_path / name, counter, batch_size=2)
    assert not list(tmp_path.iterdir())


def test_file_in_input_directory_is_not_replaced(posts, counter, tmp_path):
    before = posts.read_bytes()
    with pytest.raises(InputError, match="also an input"):
        score_file(tmp_path, posts, counter)
    assert posts.read_bytes() == before


def test_input_modified_during_the_run_yields_no_output(posts, counter, after_batches):
    output = posts.with_name("out.csv")
    edit = after_batches(2, lambda: posts.write_text(posts.read_text() + "061,late\n"))
    with edit, pytest.raises(InputError, match="changed while"):
        score_file(posts, output, counter, batch_size=10)
    assert not output.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "spark"}, "engine must be"),
        ({"address": "head:6379"}, "Add --engine ray"),
        ({"embeddings": "e.parquet"}, "uses no embeddings"),
        ({"group_by": "text"}, "is the text column"),
        ({"group_by": "persons"}, "no column"),
    ],
)
def test_invalid_options_are_rejected(posts, counter, options, message):
    with pytest.raises(InputError, match=message):
        ScoringJob(posts, counter, **options)


def test_the_reference_corpus_is_not_replaced(posts, encoder_scorer, tmp_path):
    for reference in (posts, tmp_path):
        with pytest.raises(InputError, match="also an input"):
            score_file(
                MemoryFile("a.txt", b"Tea"), posts, encoder_scorer.replace(reference=reference)
            )
