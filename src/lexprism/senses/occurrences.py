"""Search for a word or phrase in a sentence, in any inflection."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from lexprism.errors import InputError, format_suggestion
from lexprism.senses import grammar
from lexprism.senses.dictionary import Dictionary
from lexprism.text.words import normalize_text

Span = tuple[int, int]

_TOKEN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad]*+(?i:(?<=n)['’]t\b)?")
# These scripts delimit words, so a match must not lie inside a longer run of their letters.
_DELIMITED_SCRIPT = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{N}\p{M}]"
_WORD_INTERIOR = regex.compile(rf"(?<={_DELIMITED_SCRIPT}){_DELIMITED_SCRIPT}|(?i:(?<=n)['’]t\b)")
_JOINERS = frozenset(["", *"-‐‑'’_"])
_POSSESSIVE_PLACEHOLDER = regex.compile(r"(?<= )(?:some)?one's")
_PUNCTUATION = '.,;:!?"“”()[]'
_MAX_PARTICLE_GAP = 4
"""The maximum number of words between a verb and its particle."""


class Token(NamedTuple):
    """A run of letters and digits. It ends at a hyphen, because headwords vary in hyphenation."""

    normalized: str
    start: int
    end: int
    joined: bool
    """Whether no phrase boundary, such as a comma, separates it from the previous token."""


def normalize_word(word: str) -> str:
    """Return `word` in lower case and without accents, as WordNet spells its headwords.

    >>> normalize_word("Café")
    'cafe'
    """
    word = normalize_text(word)
    if word.isascii():
        return word
    return regex.sub(r"(?<=[a-z])\p{M}+", "", unicodedata.normalize("NFD", word))


def normalize_headword(headword: str) -> str:
    """Return the lookup key of `headword`."""
    return normalize_word(headword).replace("_", " ")


def tokenize(text: str) -> list[Token]:
    """Return the tokens of `text`, in order."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        gap = text[tokens[-1].end : start] if tokens else ","
        joined = gap.strip() in _JOINERS or gap in (".", "/")
        tokens.append(Token(normalize_word(text[start:end]), start, end, joined))
    return tokens


def split_headword(lemma: str) -> list[str]:
    """Return the normalized tokens of `lemma`, with "my" as the placeholder of a possessive.

    >>> split_headword("make up one's mind")
    ['make', 'up', 'my', 'mind']
    """
    return list(map(normalize_word, _TOKEN.findall(_POSSESSIVE_PLACEHOLDER.sub("my", lemma))))


def match_headword(
    dictionary: Dictionary, parts: Sequence[str], tokens: Sequence[Token], index: int
) -> tuple[list[int], set[str]]:
    """Match the headword `parts` at `tokens[index]`.

    Returns the indices of the matched tokens, and the parts of speech that their inflection
    permits. Both are empty if there is no match.
    """
    first_pos = _find_pos(dictionary, tokens[index].normalized, parts[0])
    if not first_pos:
        return [], set()
    allowed_pos, following = set(first_pos), tokens[index + 1 : index + len(parts)]
    for token, part in zip(following, parts[1:], strict=False):
        allowed_pos &= _find_pos(dictionary, token.normalized, part) if token.joined else set()
    if allowed_pos and len(following) == len(parts) - 1:
        return list(range(index, index + len(parts))), allowed_pos
    if "verb" in first_pos and len(parts) == 2 and (end := _find_particle(parts[1], tokens, index)):
        return [index, end], {"verb"}
    return [], set()


def _find_pos(dictionary: Dictionary, word: str, base: str) -> set[str]:
    """Return the parts of speech in which `word` is a form of `base`."""
    if grammar.PLACEHOLDERS.get(word) == base:
        word = base
    return {pos for form, pos in dictionary.get_base_forms(word) if form == base}


def _find_particle(particle: str, tokens: Sequence[Token], verb_index: int) -> int | None:
    """Return the index of a `particle` that an object separates from its verb."""
    if particle not in grammar.PARTICLES:
        return None
    for index in range(verb_index + 1, min(verb_index + _MAX_PARTICLE_GAP + 2, len(tokens))):
        word = tokens[index].normalized
        if not tokens[index].joined:
            break
        if word == particle:
            # Accept "put the kettle on", but not "put the kettle on the stove".
            is_particle = word in grammar.ADVERBIAL_PARTICLES or not has_object(tokens, index)
            return index if is_particle else None
        if word in grammar.CONNECTIVES:
            break
    return None


def has_object(tokens: Sequence[Token], index: int) -> bool:
    """Return whether the token after `tokens[index]` can begin its object."""
    following = tokens[index + 1 : index + 2]
    return any(token.joined and token.normalized not in grammar.NON_OBJECTS for token in following)


def _iter_inflected_spans(dictionary: Dictionary, lemma: str, sentence: str) -> Iterator[Span]:
    parts = split_headword(lemma)
    words = {normalize_word(word) for word in set(_TOKEN.findall(sentence))}
    forms = {word for word in words if parts and _find_pos(dictionary, word, parts[0])}
    if not forms:
        return
    tokens = tokenize(sentence)
    # "walker" is a form of "walk" only if the dictionary lists "walk" as an adjective.
    listed_pos = {sense.pos for sense in dictionary.senses(lemma)} or {"noun", "verb"}
    for index, token in enumerate(tokens):
        if token.normalized in forms:
            indices, allowed_pos = match_headword(dictionary, parts, tokens, index)
            if allowed_pos & listed_pos or (allowed_pos and None in listed_pos):
                yield token.start, tokens[indices[-1]].end


def find_headword(dictionary: Dictionary, lemma: str, sentence: str) -> Span | None:
    """Return the span of the first occurrence of `lemma` in any inflection, or None."""
    return next(_iter_inflected_spans(dictionary, lemma, sentence), None)


def find_occurrences(dictionary: Dictionary, words: Sequence[str], sentence: str) -> list[Span]:
    """Return the span of each occurrence of one of `words`, in any case or inflection, in order."""
    spans: dict[int, int] = {}
    for word in words:
        spans.update(_iter_inflected_spans(dictionary, word, sentence))
        spans.update(_find_literal_spans(word, sentence))
    return sorted(spans.items())


def list_lemmas(dictionary: Dictionary, word: str) -> list[str]:
    """Return the headwords of `dictionary` that `word` is a form of."""
    parts = split_headword(word)
    forms = dictionary.get_base_forms(parts[0]) if parts else []
    phrases = ((" ".join([base, *parts[1:]]), pos) for base, pos in forms)
    return list(dict.fromkeys(lemma for lemma, pos in phrases if dictionary.senses(lemma, pos)))


def _find_literal_spans(word: str, sentence: str) -> list[Span]:
    text, pattern = sentence.lower(), word.lower()
    if len(text) != len(sentence):  # Lowercasing "İ" adds a character and shifts the offsets.
        text, pattern = sentence, word
    spans, start = [], text.find(pattern)
    while start >= 0:
        if _is_whole_word(sentence, start, start + len(pattern)):
            spans.append((start, start + len(pattern)))
        start = text.find(pattern, start + len(pattern))
    return spans


def _is_whole_word(sentence: str, start: int, end: int) -> bool:
    return not (_WORD_INTERIOR.match(sentence, start) or _WORD_INTERIOR.match(sentence, end))


def locate_word(
    dictionary: Dictionary, word: str, sentence: str, start: int | None = None
) -> tuple[Span, list[Span]]:
    """Return the span of the selected occurrence and, if `start` is None, those of the others."""
    word = word.strip()
    if start is not None and start >= 0 and word:
        end = start + len(word)
        if sentence[start:end] == word and _is_whole_word(sentence, start, end):
            return (start, end), []
    if (stripped := word.strip(_PUNCTUATION)) and "." not in stripped:  # "bass," but not "U.S."
        word = stripped
    spans = find_occurrences(dictionary, [word], sentence) if word else []
    if not spans:  # "caught" also matches "catches".
        spans = find_occurrences(dictionary, list_lemmas(dictionary, word), sentence)
    if not spans:
        words = dict.fromkeys(token.normalized for token in tokenize(sentence[:2000]))
        hint = format_suggestion(word[:60].lower(), words) if words else ""
        raise InputError(f"The word {word[:60]!r} is not in the sentence. {hint}".strip())
    if start is None:
        # An exact match takes precedence: "bill" selects the last word of "Bill paid the bill".
        texts = {span: sentence[slice(*span)] for span in spans}
        selected = min(spans, key=lambda s: (texts[s] != word, texts[s].lower() != word.lower()))
        return selected, [span for span in spans if span != selected]
    for span in spans:
        if span[0] <= start < span[1]:
            return span, []
    offsets = ", ".join(str(span[0]) for span in spans[:10])
    raise InputError(
        f"The word {word[:60]!r} is not at offset {start} of the sentence. "
        f"Counting from 0, it starts at {offsets}."
    )
