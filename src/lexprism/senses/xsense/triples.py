"""xSense's training data: a word, a sentence that contains it, and its definition there."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lexprism.errors import InputError, emit_warning
from lexprism.senses.glossary import Glossary
from lexprism.senses.occurrences import find_headword
from lexprism.senses.semcor import load_semcor
from lexprism.senses.supplement import load_dictionary
from lexprism.tables import find_column, read_table
from lexprism.tables.decoding import decode
from lexprism.text.spelling import canonicalize_text

Source = str | Path
BUILT_IN_SOURCES = ("wordnet", "semcor", "supplement", "definitions")


class Triple(NamedTuple):
    """A headword, a sentence that contains it at `start:end`, and its definition there."""

    word: str
    sentence: str
    start: int
    end: int
    definition: str

    @classmethod
    def from_entry(cls, headword: str, definition: str) -> Triple:
        """Return a triple whose context is the dictionary entry itself."""
        word = headword.lower()
        return cls(word, f"{word}: {definition}", 0, len(word), definition)

    @property
    def is_entry(self) -> bool:
        """Whether the context is the definition, which makes the triple unusable for testing."""
        return self.start == 0 and self.sentence == f"{self.word}: {self.definition}"


def list_sources(sources: Source | Sequence[Source]) -> list[Source]:
    """Return one source or several as a list.

    >>> list_sources("wordnet")
    ['wordnet']
    """
    return [sources] if isinstance(sources, str | Path) else list(sources)


def is_public(sources: Sequence[Source]) -> bool:
    """Return whether all `sources` are built in, so that their embeddings may be cached.

    >>> is_public(["wordnet"]), is_public(["wordnet", "interviews.csv"])
    (True, False)
    """
    return all(str(source).lower() in BUILT_IN_SOURCES for source in sources)


def read_triples(sources: Sequence[Source], encoding: str | None = None) -> list[Triple]:
    """Return the unique triples of built-in sources, files in the authors' format, and tables."""
    triples: list[Triple] = []
    for source in sources:
        if is_public([source]):
            triples += _read_built_in(str(source).lower())
        else:
            triples += _read_file(Path(source), encoding)
    return list(dict.fromkeys(triples))


def _read_built_in(name: str) -> Iterator[Triple]:
    dictionary = load_dictionary()
    if name == "definitions":
        for sense in dictionary.wordnet.list_senses() + dictionary.list_supplement_senses():
            if sense.lemma == sense.synonyms[0]:
                yield Triple.from_entry(sense.lemma, sense.definition)
        return
    if name == "semcor":
        uses = load_semcor().iter_tagged_uses(dictionary.wordnet)
    elif name == "wordnet":
        uses = dictionary.wordnet.iter_tagged_uses()
    else:
        uses = dictionary.iter_supplement_uses()
    for _, sentence, start, end, sense in uses:
        yield Triple(sense.lemma.lower(), sentence, start, end, sense.definition)


def _read_file(path: Path, encoding: str | None) -> list[Triple]:
    if not path.is_file():
        raise InputError(
            f"There is no file {path}. Pass a file, or one of {', '.join(BUILT_IN_SOURCES)}."
        )
    unit = "line" if path.suffix.lower() in ("", ".txt") else "row"
    morphology = Glossary({"word": ["a placeholder; only the inflection rules are used"]})
    triples: list[Triple] = []
    skipped: dict[str, list[int]] = {}
    for number, fields in (_iter_lines if unit == "line" else _iter_rows)(path, encoding):
        fields = [" ".join(canonicalize_text(field).split()) for field in fields]
        if not any(fields):
            continue
        if len(fields) != 3 or not all(fields):
            reason = "not exactly a word, a sentence and a definition"
        elif span := find_headword(morphology, fields[0], fields[1]):
            triples.append(Triple(fields[0].lower(), fields[1], *span, fields[2]))
            continue
        else:
            reason = "a word that is not in its sentence"
        skipped.setdefault(reason, []).append(number)
    summary = "; ".join(
        f"{len(numbers):,} with {reason} (the first is {unit} {numbers[0]})"
        for reason, numbers in skipped.items()
    )
    if not triples:
        raise InputError(
            f"{path} has no usable {unit}s{summary and ': '}{summary}. Expected lines of "
            "`word ; context ; definition`, or a table with the columns word, sentence, definition."
        )
    if skipped:
        emit_warning(f"Some {unit}s of {path} were skipped: {summary}.")
    return triples


def _iter_lines(path: Path, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    text = decode(path.read_bytes(), encoding, source=str(path))
    for number, line in enumerate(text.splitlines(), 1):
        # A semicolon that belongs to the sentence has no space before it.
        line = line.rstrip("; ")
        fields = line.split(" ; ")
        yield number, fields if len(fields) == 3 else line.split(";")


def _iter_rows(path: Path, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    table = read_table(path, encoding=encoding)
    sentence = "context" if "context" in map(str.lower, table.columns) else "sentence"
    try:
        columns = [find_column(table.columns, name) for name in ("word", sentence, "definition")]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for number, row in enumerate(table.select(columns).iter_rows(), 1):
        yield number, ["" if cell is None else str(cell) for cell in row]
