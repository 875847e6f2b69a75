import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.encoders import embed_document_tokens, embed_documents, load_encoder

WORDS = st.lists(st.sampled_from(["tea", "is", "hot.", "Why?", "x" * 90, "é", "\n"]), max_size=120)


@given(WORDS)
def test_windows_cover_every_character_once(tiny_model, words):
    text = " ".join(words)
    encoder = load_encoder(tiny_model)
    (windows,) = encoder.tokenizer.windows([text], offsets=True)
    assert all(len(window.ids) <= encoder.max_tokens for window in windows)
    covered = "".join(text[start:end] for window in windows for start, end in window.offsets)
    assert covered == "".join(words).replace("\n", "")


def test_windows_end_with_sentences_and_are_averaged_by_length(tiny_model):
    encoder = load_encoder(tiny_model)  # one token per character
    first, second = "a" * 99 + ".", "b" * 59 + "."
    actual = embed_documents(encoder, [f"{first} {second}"])
    expected = np.average(encoder.embed([first, second]), axis=0, weights=[100, 60])
    assert actual.vectors[0] == pytest.approx(expected, abs=1e-6)
    assert (actual.tokens[0], actual.windows[0]) == (160, 2)


def test_offsets_index_whole_text_across_chunks(tiny_model):
    text = "Tea is hot. " * 5000 + "End"
    (tokens,) = embed_document_tokens(load_encoder(tiny_model), [text])
    assert "".join(text[start:end] for start, end in tokens.offsets) == text.replace(" ", "")


@pytest.mark.parametrize("texts", [[], [None], ["", "\u200b", None]])
def test_empty_and_missing_texts(tiny_model, texts):
    actual = embed_documents(load_encoder(tiny_model), texts)
    assert np.isnan(actual.vectors).any(axis=1).tolist() == [text is None for text in texts]
