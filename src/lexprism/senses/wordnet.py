"""WordNet 3.0 (Princeton University), from NLTK's data or a system installation."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from lexprism import progress
from lexprism.errors import InputError
from lexprism.senses.corpora import CorpusIndex, Directory, Row, find_nltk_corpus
from lexprism.senses.dictionary import PARTS_OF_SPEECH, Sense, TaggedUse
from lexprism.senses.download import fetch_corpus
from lexprism.senses.grammar import list_regular_base_forms
from lexprism.senses.occurrences import find_headword

SYSTEM_DIRECTORIES = (Path("/usr/share/wordnet"), Path("/usr/local/WordNet-3.0/dict"))

_FILE_SUFFIXES = ("noun", "verb", "adj", "adv")
# A synset number is (index of the part of speech) * _POS_STRIDE + (byte offset).
_POS_STRIDE = 10**8
_POS_INDICES = {"n": 0, "v": 1, "a": 2, "r": 3, "s": 2, "1": 0, "2": 1, "3": 2, "4": 3, "5": 2}
_EXAMPLES_START = re.compile(r'(?:[;:]|,? e\.g\.,?|(?<!e\.g\.),|(?<=\)))\s*"')
_SCHEMA = """
CREATE TABLE synsets (synset INTEGER PRIMARY KEY, words, gloss, pointers);
CREATE TABLE senses (key PRIMARY KEY, lemma, synset INTEGER, number, count) WITHOUT ROWID;
CREATE TABLE irregular (word, base, pos);
"""
_SELECT_SENSES = (
    "SELECT key, lemma, synset, number, count, words, gloss FROM senses JOIN synsets USING (synset)"
)


class WordNet:
    """One copy of WordNet: a directory of its database files, or NLTK's `wordnet.zip`."""

    name = "WordNet 3.0"

    def __init__(self, source: str | Path) -> None:
        self.source = Path(source)
        self._index = CorpusIndex("WordNet", 2, self.source, _populate_index)
        self.identity = self._index.identity
        self._irregular: dict[str, list[tuple[str, str]]] = {}
        for word, base, pos in self._index.fetch_rows("SELECT * FROM irregular"):
            self._irregular.setdefault(word, []).append((base, pos))
        self._get_entry = lru_cache(20_000)(self._read_entry)

    def senses(self, lemma: str, pos: str | None = None) -> tuple[Sense, ...]:
        """Return the senses of the headword `lemma`, by part of speech and then frequency."""
        entry = self._get_entry(lemma.lower().replace("_", " "))
        return entry if pos is None else tuple(sense for sense in entry if sense.pos == pos)

    def get_sense(self, key: str) -> Sense | None:
        """Return the sense with the sense key `key`, or None."""
        return next((s for s in self.senses(key.partition("%")[0]) if s.key == key), None)

    def get_base_forms(self, word: str) -> list[tuple[str, str]]:
        """Return every (base form, part of speech) that `word` can inflect, listed or not."""
        irregular = self._irregular.get(word, [])
        irregular_pos = {pos for _, pos in irregular}
        regular = [
            (base, pos)
            for base, pos in list_regular_base_forms(word)
            if base == word or pos not in irregular_pos
        ]
        return list(dict.fromkeys(regular + irregular))

    def get_phrases(self, first_word: str) -> list[str]:
        """Return the multiword headwords that begin with `first_word`."""
        query = "SELECT DISTINCT lemma FROM senses WHERE lemma > ? AND lemma < ?"
        # Spaces and the punctuation in headwords sort before the digits.
        return [lemma for (lemma,) in self._index.fetch_rows(query, first_word, f"{first_word}0")]

    def get_pointers(self, synset: int) -> list[tuple[str, int]]:
        """Return the (symbol, target synset) of each pointer of `synset`; `@` is a hypernym."""
        query = "SELECT pointers FROM synsets WHERE synset = ?"
        fields = self._index.fetch_rows(query, synset)[0][0].split()
        targets = map(_encode_synset, fields[2::4], fields[1::4], strict=True)
        return list(dict.fromkeys(zip(fields[::4], targets, strict=True)))

    def get_headwords(self, synset: int) -> tuple[str, ...]:
        """Return the headwords of `synset`."""
        query = "SELECT words FROM synsets WHERE synset = ?"
        return _parse_headwords(self._index.fetch_rows(query, synset)[0][0])

    def list_keys(self, synsets: Sequence[int]) -> list[str]:
        """Return the sense keys of `synsets`, in descending order of frequency."""
        query = (
            "SELECT key FROM senses WHERE synset IN (SELECT value FROM json_each(?)) "
            "ORDER BY count DESC, key"
        )
        return [key for (key,) in self._index.fetch_rows(query, json.dumps(list(synsets)))]

    def list_senses(self) -> list[Sense]:
        """Return every sense, sorted by key."""
        return self._select_senses("1 ORDER BY key")

    def iter_tagged_uses(self) -> Iterator[TaggedUse]:
        """Yield each example once for every headword of its synset that occurs in it."""
        for sense in self._select_senses("""gloss LIKE '%"%' ORDER BY key"""):
            for example in sense.examples:
                if span := find_headword(self, sense.lemma, example):
                    yield TaggedUse(example[slice(*span)], example, *span, sense)

    def _read_entry(self, lemma: str) -> tuple[Sense, ...]:
        condition = f"lemma = ? ORDER BY synset / {_POS_STRIDE}, number"
        return tuple(self._select_senses(condition, lemma))

    def _select_senses(self, condition: str, *parameters: object) -> list[Sense]:
        rows = self._index.fetch_rows(f"{_SELECT_SENSES} WHERE {condition}", *parameters)
        return [_parse_sense(*row) for row in rows]


def find_wordnet() -> Path | None:
    """Return the path of the installed WordNet, or None. NLTK's copy takes precedence."""
    system_copies = (path for path in SYSTEM_DIRECTORIES if (path / "index.sense").is_file())
    return find_nltk_corpus("wordnet") or next(system_copies, None)


def load_wordnet() -> WordNet:
    """Open the installed WordNet. If there is none, download it into the cache first."""
    return _open_wordnet(find_wordnet() or fetch_corpus("WordNet"))


_open_wordnet = cache(WordNet)


def _encode_synset(pos: str, offset: str) -> int:
    return _POS_INDICES[pos] * _POS_STRIDE + int(offset)


def _parse_headwords(field: str) -> tuple[str, ...]:
    # An adjective can carry a syntactic marker, as in "galore(ip)".
    return tuple(word.partition("(")[0].replace("_", " ") for word in field.split())


def _parse_sense(
    key: str, lemma: str, synset: int, number: int, count: int, words: str, gloss: str
) -> Sense:
    synonyms = _parse_headwords(words)
    examples_start = _EXAMPLES_START.search(gloss)
    definition = gloss[: examples_start.start()] if examples_start else gloss
    quotations = re.findall(r'"([^"]+)"?', gloss[len(definition) :])
    return Sense(
        key,
        next((word for word in synonyms if word.lower() == lemma), lemma),
        PARTS_OF_SPEECH[synset // _POS_STRIDE],
        definition.strip("; "),
        tuple(text.strip() for text in quotations if text.strip("; ")),
        synonyms,
        number,
        count,
        synset,
        WordNet.name,
    )


def _populate_index(directory: Directory, database: sqlite3.Connection) -> None:
    def read_lines(name: str) -> list[str]:
        return (directory / name).read_text(encoding="utf-8").splitlines()

    def parse_synsets(suffix: str) -> Iterator[Row]:
        for line in read_lines(f"data.{suffix}"):
            if line.startswith(" "):  # The licence header.
                if re.search(r"WordNet (?!3\.0)\d", line):
                    raise InputError(
                        f"{directory} is not version 3.0 of WordNet. "
                        "Move it elsewhere, and lexprism downloads version 3.0."
                    )
                continue
            header, _, gloss = line.partition("|")
            fields = header.split()
            end = 4 + 2 * int(fields[3], 16)
            pointers = " ".join(fields[end + 1 : end + 1 + 4 * int(fields[end])])
            synset = _encode_synset(fields[2], fields[0])
            yield synset, " ".join(fields[4:end:2]), gloss.strip(), pointers

    def parse_senses() -> Iterator[Row]:
        for key, offset, number, count in map(str.split, read_lines("index.sense")):
            lemma, lexical_sense = key.split("%")
            synset = _encode_synset(lexical_sense[0], offset)
            yield key, lemma.replace("_", " "), synset, int(number), int(count)

    def parse_exceptions(suffix: str, pos: str) -> Iterator[Row]:
        for word, *bases in map(str.split, read_lines(f"{suffix}.exc")):
            yield from ((word.replace("_", " "), base.replace("_", " "), pos) for base in bases)

    with progress.track_progress("Indexing WordNet", len(_FILE_SUFFIXES) + 1) as advance:
        database.executescript(_SCHEMA)
        for suffix, pos in zip(_FILE_SUFFIXES, PARTS_OF_SPEECH, strict=True):
            database.executemany("INSERT INTO synsets VALUES (?, ?, ?, ?)", parse_synsets(suffix))
            exceptions = parse_exceptions(suffix, pos)
            database.executemany("INSERT INTO irregular VALUES (?, ?, ?)", exceptions)
            advance(1)
        database.executemany("INSERT INTO senses VALUES (?, ?, ?, ?, ?)", parse_senses())
        database.execute("CREATE INDEX by_lemma ON senses (lemma)")
        database.execute("CREATE INDEX by_synset ON senses (synset)")
        advance(1)
