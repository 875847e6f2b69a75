"""A user's dictionary of words, definitions and examples."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from lexprism.errors import InputError
from lexprism.senses import grammar
from lexprism.senses.dictionary import Sense
from lexprism.senses.occurrences import normalize_headword, split_headword

_REQUIRED_COLUMNS = ("word", "definition")
_OPTIONAL_COLUMNS = ("examples", "example", "pos", "sense")

type _Record = tuple[str, Mapping[str, object]]
"""The location of an entry, for messages, and its fields."""


class Glossary:
    """A dictionary that replaces WordNet. Headwords are matched without regard to case.

    Args:
        source: A file or data frame with one row for each sense, or a mapping from words to lists
            of definitions. The columns are `word` and `definition`, and optionally `examples`
            (separated by `|` or line breaks), `pos` and `sense` (an id). In a mapping, a
            definition can be a dict with those keys.
        encoding: The character encoding of a file.

    >>> glossary = Glossary({"set": ["a series of games", "a group of repetitions in a gym"]})
    >>> [sense.key for sense in glossary.senses("set")]
    ['set#1', 'set#2']
    """

    def __init__(self, source: object, *, encoding: str | None = None) -> None:
        self.name = "the glossary"
        if isinstance(source, str | os.PathLike):
            self.name += f" {Path(source).name}"
        self._entries: dict[str, dict[str, Sense]] = {}
        self._phrases: dict[str, list[str]] = {}
        meanings: dict[str, tuple[str, str]] = {}
        for location, fields in (
            _iter_mapping(source) if isinstance(source, Mapping) else _iter_rows(source, encoding)
        ):
            try:
                sense = self._add_sense(fields)
                meaning = (normalize_headword(sense.lemma), sense.definition)
                if meanings.setdefault(sense.key, meaning) != meaning:
                    raise InputError(f"Two senses have the id {sense.key!r}. Ids must be unique.")
            except InputError as error:
                raise InputError(f"{location} of {self.name}: {error}") from None
        if not self._entries:
            raise InputError(
                f"There are no entries in {self.name}. Expected rows with a word and a definition."
            )
        for lemma in self._entries:
            if len(parts := split_headword(lemma)) > 1:
                self._phrases.setdefault(parts[0], []).append(lemma)

    def _add_sense(self, fields: Mapping[str, object]) -> Sense:
        word, definition = (_clean_text(fields.get(name)) for name in _REQUIRED_COLUMNS)
        if not word or not definition:
            raise InputError(f"The {'definition' if word else 'word'} is missing.")
        value = fields.get("examples") or fields.get("example") or ""
        new_examples = value if isinstance(value, list | tuple) else re.split(r"[|\n]", str(value))
        headword = normalize_headword(word)
        entry = self._entries.setdefault(headword, {})
        number = len(entry) + 1
        key = _clean_text(fields.get("sense")) or f"{headword}#{number}"
        pos = grammar.parse_pos(_clean_text(fields.get("pos")))
        # A repeated definition adds examples to the existing sense.
        sense = entry.get(definition) or Sense(
            key, word, pos, definition, (), (word,), number, dictionary=self.name
        )
        examples = dict.fromkeys(filter(None, map(_clean_text, (*sense.examples, *new_examples))))
        entry[definition] = replace(sense, examples=tuple(examples))
        return sense

    def senses(self, lemma: str, pos: str | None = None) -> tuple[Sense, ...]:
        """Return the senses of the headword `lemma`, in the glossary's order."""
        entry = self._entries.get(normalize_headword(lemma), {}).values()
        return tuple(sense for sense in entry if pos is None or sense.pos in (pos, None))

    def get_base_forms(self, word: str) -> list[tuple[str, str]]:
        """Return every (base form, part of speech) that `word` can inflect, listed or not."""

        def is_plausible(base: str, pos: str) -> bool:
            # "cooler" is a form of an adjective, but "banker" is not a form of "bank".
            is_comparative = pos == "adjective" and base != word and word.endswith("er")
            return not is_comparative or any(sense.pos == pos for sense in self.senses(base))

        forms = [*grammar.guess_base_forms(word), (word, "interjection")]
        return [form for form in forms if is_plausible(*form)]

    def get_phrases(self, first_word: str) -> list[str]:
        """Return the multiword headwords that begin with `first_word`."""
        return self._phrases.get(first_word, [])


def _clean_text(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())


def _iter_mapping(entries: Mapping[str, object]) -> Iterator[_Record]:
    for word, senses in entries.items():
        for sense in senses if isinstance(senses, list | tuple) else [senses]:
            fields = sense if isinstance(sense, Mapping) else {"definition": sense}
            yield f"Entry {word!r}", {**fields, "word": word}


def _iter_rows(source: object, encoding: str | None) -> Iterator[_Record]:
    from lexprism.senses.columns import select_columns
    from lexprism.tables.reading import load_frame

    frame = load_frame(source, encoding)
    try:
        columns = select_columns(frame, _REQUIRED_COLUMNS, _OPTIONAL_COLUMNS)
    except InputError as error:
        raise InputError(f"A glossary needs the columns word and definition. {error}") from None
    for number, fields in enumerate(columns.iter_rows(named=True), 1):
        if any(map(_clean_text, fields.values())):
            yield f"Row {number}", fields
