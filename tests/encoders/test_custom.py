import numpy as np
import pytest

from lexprism import Scorer
from lexprism.encoders import embed_document_tokens, embed_documents, load_encoder
from lexprism.errors import InputError, ModelError
from lexprism.storage import get_cache_directory


class VowelEncoder:
    def embed(self, texts):
        return [[text.count(vowel) for vowel in "aeiou"] for text in texts]


def test_documents_are_embedded_whole():
    actual = embed_documents(load_encoder(VowelEncoder()), ["tea " * 1000, None, ""])
    np.testing.assert_equal(actual.vectors, [[1000, 1000, 0, 0, 0], [np.nan] * 5, [0] * 5])
    assert actual.tokens.tolist() == [1000, 0, 0]


def test_instances_share_no_cache_key():
    model = VowelEncoder()
    first, second = load_encoder(model), load_encoder(model)
    assert first.identity != second.identity
    model.identity = "version 1"
    first, second = load_encoder(model), load_encoder(model)
    assert first.identity == second.identity
    assert first.cache != second.cache
    assert not first.cache.is_relative_to(get_cache_directory())
    assert load_encoder(first) is first


def test_token_vectors_raise_model_error():
    with pytest.raises(ModelError, match=r"needs token vectors.*VowelEncoder"):
        embed_document_tokens(load_encoder(VowelEncoder()), ["tea"])


@pytest.mark.parametrize("result", [None, [1.0], [[1.0]] * 3, [[np.nan]], [["a"]], [[]]])
def test_invalid_result_raises_model_error(result):
    model = VowelEncoder()
    model.embed = lambda texts: result
    with pytest.raises(ModelError, match=r"VowelEncoder\.embed returned"):
        load_encoder(model).embed(["tea"])


def test_object_without_embed_is_rejected():
    with pytest.raises(InputError, match=r"embed\(texts\)"):
        load_encoder(object())


def test_scorer_accepts_custom_encoder():
    scorer = Scorer({"e": ["tree"], "o": ["moon"]}, model=VowelEncoder(), method="cosine")
    assert scorer.score_array(["eel", "zoo"]).argmax(axis=1).tolist() == [0, 1]
