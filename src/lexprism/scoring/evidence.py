"""Assembles the `Explanation` of a text's scores."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import regex

from lexprism.encoders import Vectors
from lexprism.errors import InputError
from lexprism.scoring.explanation import CategoryEvidence, Explanation, Word, WordSense
from lexprism.scoring.methods.protocol import Attribution, ScoringMethod, Span
from lexprism.tables.frames import convert_to_texts
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.words import find_word_spans
from lexprism.threads import limit_blas_threads

_NEAREST_TERM_COUNT = 5


def check_single_text(text: str, max_characters: int | None = None) -> str:
    """Return `text` as it is scored, or raise if it is blank, too long or not a string."""
    if not isinstance(text, str) or (checked := convert_to_texts(text)[0]) is None:
        raise InputError("There is nothing to explain. Pass one text, as a string.")
    if max_characters and len(checked) > max_characters:
        raise InputError(
            f"The text has over {max_characters:,} characters, which is too long to explain. "
            "Score it by sentence, and explain the sentences that stand out."
        )
    return checked


@limit_blas_threads()
def build_explanation(
    method: ScoringMethod, text: str, scores: Vectors, top: int, categories: Iterable[str] | None
) -> Explanation:
    """Explain the `scores` of `text` on `categories`, or else on the `top` highest."""
    if top < 1:
        raise InputError(f"top is {top}. Use 1 or more.")
    names = method.lexicon.names
    if categories is None:
        ranked = np.argsort(-scores, kind="stable")[:top].tolist()
        columns = [column for column in ranked if scores[column] or not method.scale.counts_words]
    else:
        requested = [categories] if isinstance(categories, str) else categories
        columns = [names.index(method.lexicon[name].name) for name in requested]
    columns = [column for column in columns if not np.isnan(scores[column])]
    word_spans, sentence_spans = find_word_spans(text), find_sentence_spans(text)
    contributions, terms = (
        method.explain(text, word_spans, columns)
        if columns
        else Attribution(np.zeros((len(word_spans), 0)), [])
    )
    sentence_contributions = np.zeros((len(sentence_spans), len(columns)))
    sentence_indexes = np.searchsorted(
        [start for start, _ in sentence_spans], [start for start, _ in word_spans], side="right"
    )
    np.add.at(sentence_contributions, sentence_indexes - 1, contributions)
    evidence = [
        CategoryEvidence(
            names[column],
            float(scores[column]),
            round(float(scores[column] - contributions[:, index].sum()), 5) + 0.0,
            tuple(contributions[:, index].tolist()),
            tuple(terms[index][:_NEAREST_TERM_COUNT]),
            tuple(sentence_contributions[:, index].tolist()),
        )
        for index, column in enumerate(columns)
    ]
    return Explanation(
        text,
        method.name,
        method.scale,
        tuple(Word(text[start:end], start, end) for start, end in word_spans),
        tuple(sentence_spans),
        tuple(evidence),
    )


def add_senses(explanation: Explanation, model: str, precision: str) -> Explanation:
    """Return `explanation` with the dictionary senses of the words that drive its scores."""
    from lexprism.senses import Definer

    indexes = sorted({index for category in explanation.categories for index in category.drivers()})
    words = [explanation.words[index] for index in indexes]
    definitions = Definer(model=model, precision=precision).define_many(
        [(explanation.text, word.start, word.end) for word in words]
    )
    senses = tuple(
        WordSense(word.start, word.end, word.text, str(definition.sense), definition.definition)
        for word, definition in zip(words, definitions, strict=True)
        if definition
    )
    return replace(explanation, senses=senses)


def find_word_span(word: str, sentence: str, start: int | None) -> Span:
    """Return the span of `word` in `sentence`: at offset `start`, or else its first occurrence."""
    pattern = regex.compile(rf"(?<!\w){regex.escape(word.strip())}(?!\w)", regex.IGNORECASE)
    match = pattern.search(sentence) if start is None else pattern.match(sentence, start)
    if not match or not word.strip():
        location = "" if start is None else f" at character {start}"
        raise InputError(
            f"{word!r} is not in the sentence{location}. Pass it as it is written there."
        )
    return match.span()
