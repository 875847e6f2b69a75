import numpy as np
import pytest

from lexprism.errors import LexprismWarning
from lexprism.senses.xsense.embedding_cache import embed_with_cache


def test_only_missing_or_corrupt_entries_are_embedded(tmp_path):
    calls = []

    def embed(words):
        calls.append(words)
        return np.array([[len(word), 1] for word in words], np.float32)

    def embed_lengths(*words):
        return embed_with_cache("Embedding", words, embed, 2, tmp_path)[:, 0].tolist()

    assert embed_lengths("a", "bb") == [1, 2]
    (first,) = tmp_path.iterdir()
    assert embed_lengths("ccc", "bb", "a") == [3, 2, 1]
    first.write_bytes(first.read_bytes()[:-3])
    with pytest.warns(LexprismWarning, match="corrupt"):
        assert embed_lengths("ccc", "bb") == [3, 2]
    assert calls == [["a", "bb"], ["ccc"], ["bb"]]
