from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from lexprism.errors import InputError, StorageError
from lexprism.jobs import embeddings, score_file
from lexprism.tables import read_table, write_table


@pytest.fixture
def embeddings_path(posts, encoder_scorer, tmp_path):
    path = tmp_path / "embeddings.parquet"
    score_file(posts, tmp_path / "first.csv", encoder_scorer, embeddings=path, batch_size=25)
    return path


def test_the_file_holds_each_rows_embedding(embeddings_path, posts, encoder_scorer):
    saved = np.stack(pd.read_parquet(embeddings_path)["embedding"])
    expected = encoder_scorer.embed(read_table(posts)["text"]).vectors
    np.testing.assert_allclose(saved, expected, atol=1e-5)


def test_another_lexicon_skips_the_encoder(
    embeddings_path, posts, encoder_scorer, tmp_path, monkeypatch
):
    other = encoder_scorer.replace(lexicon={"numbers": ["one", "two"], "home": ["house"]})
    expected = other.score_array(read_table(posts)["text"])
    monkeypatch.setattr(type(other.encoder), "embed_windows", lambda *_: pytest.fail("encoded"))
    write_table(read_table(posts), converted := tmp_path / "posts.jsonl")
    score_file(converted, tmp_path / "out.parquet", other, embeddings=embeddings_path, batch_size=7)
    np.testing.assert_allclose(read_table(tmp_path / "out.parquet")[:, -2:], expected, atol=1e-3)


@pytest.mark.parametrize(
    ("settings", "edit", "message"),
    [
        ({}, "number 59", "other texts"),
        ({"by": 2}, "", "other texts"),
        ({"method": "cosine"}, "", "another model, precision"),
    ],
)
def test_other_texts_or_encoders_are_rejected(
    embeddings_path, posts, encoder_scorer, settings, edit, message
):
    before = embeddings_path.read_bytes()
    posts.write_text(posts.read_text().replace(edit, edit.upper()))
    with pytest.raises(StorageError, match=message):
        score_file(
            posts,
            embeddings_path.with_name("out.csv"),
            encoder_scorer.replace(**settings),
            embeddings=embeddings_path,
        )
    assert embeddings_path.read_bytes() == before
    assert not list(embeddings_path.parent.glob("out*"))


def test_unrelated_parquet_file_is_never_replaced(posts, encoder_scorer, tmp_path):
    write_table(read_table(posts), own := tmp_path / "own.parquet")
    with pytest.raises(StorageError, match="not a file of lexprism's embeddings"):
        score_file(posts, None, encoder_scorer, embeddings=own)
    with pytest.raises(InputError, match="two file names"):
        score_file(posts, own, encoder_scorer, embeddings=own)
    assert read_table(own).equals(read_table(posts))


@pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")
def test_a_resumed_run_keeps_every_embedding(
    embeddings_path, posts, encoder_scorer, after_batches, tmp_path
):
    def raise_interrupt():
        raise KeyboardInterrupt

    options = {"embeddings": tmp_path / "again.parquet", "batch_size": 25}
    with after_batches(1, raise_interrupt), pytest.raises(KeyboardInterrupt):
        score_file(posts, tmp_path / "out.csv", encoder_scorer, **options)
    assert not options["embeddings"].exists()
    score_file(posts, tmp_path / "out.csv", encoder_scorer, **options)
    assert read_table(options["embeddings"]).equals(read_table(embeddings_path))


def test_embeddings_of_format_1_open(monkeypatch):
    path = Path(__file__).parents[1] / "fixtures" / "embeddings-1.parquet"
    file = embeddings.EmbeddingsFile(path, "encoder", "texts")
    file.validate()
    assert file.read(1, 1).vectors.tolist() == [[0.5, -0.25]]
    monkeypatch.setattr(embeddings, "FORMAT_VERSION", 0)
    with pytest.raises(StorageError, match="newer lexprism"):
        file.validate()


def test_changed_value_fails_the_checksum(embeddings_path, posts, encoder_scorer, tmp_path):
    metadata = {
        key: pl.read_parquet_metadata(embeddings_path)[key] for key in ["lexprism.embeddings"]
    }
    frame = pl.read_parquet(embeddings_path)
    frame.with_columns(frame["embedding"].reverse()).write_parquet(
        embeddings_path, metadata=metadata
    )
    with pytest.raises(StorageError, match="checksum"):
        score_file(posts, tmp_path / "again.csv", encoder_scorer, embeddings=embeddings_path)
