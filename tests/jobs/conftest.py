from contextlib import contextmanager

import polars as pl
import pytest

from lexprism import Scorer, progress
from lexprism.progress import use_progress_listener

LEXICON = {"drinks": ["tea", "coffee"], "pets": ["dog", "cat"]}


@pytest.fixture
def counter():
    return Scorer(LEXICON, method="count")


@pytest.fixture
def encoder_scorer(tiny_model):
    return Scorer(LEXICON, model=str(tiny_model), precision="exact")


@pytest.fixture
def posts(tmp_path):
    """Sixty distinct texts, one of them missing."""
    texts = [f"{'tea ' * (n % 7)}for my {'dog ' * (n % 3)}number {n}" for n in range(60)]
    texts[13] = None
    path = tmp_path / "posts.csv"
    pl.DataFrame({"id": [f"{n:03}" for n in range(60)], "text": texts}).write_csv(path)
    return path


@pytest.fixture
def after_batches():
    """Call `callback` after `batch_count` batches have been scored."""

    def listen(batch_count, callback):
        @contextmanager
        def listener(description, total):
            completed_count = 0

            def advance(row_count):
                nonlocal completed_count
                # Each batch ends with one call outside of the nested tasks' listener.
                if description == "Scoring texts" and progress._listener.get() is listener:
                    completed_count += 1
                    if completed_count == batch_count:
                        callback()

            yield advance

        return use_progress_listener(listener)

    return listen
