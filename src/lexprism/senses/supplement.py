"""The default dictionary: WordNet, and a model-written supplement of senses that it lacks.

Each line of `data/supplement/*.txt` is `headwords | pos | definition | example | ...`. Commas
separate the headwords, `pos` is a key of `_POS_OF_CODE` with an optional homograph number, and
square brackets mark the headword in an example. The sense key is the first headword, a dot and
the `pos` field, such as `feed.n2`.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from lexprism.senses.dictionary import Sense, TaggedUse
from lexprism.senses.grammar import guess_base_forms
from lexprism.senses.occurrences import normalize_headword, split_headword
from lexprism.senses.wordnet import WordNet, load_wordnet
from lexprism.storage import compute_fingerprint

SUPPLEMENT_NAME = "lexprism's model-written supplement"
SUPPLEMENT_DIRECTORY = Path(__file__).with_name("data") / "supplement"
_POS_OF_CODE = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb", "i": "interjection"}


def read_records(path: Path) -> list[list[str]]:
    """Return the `|`-separated fields of each line of `path`, except blank lines and comments."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [
        [field.strip() for field in line.split("|")]
        for line in lines
        if line.strip() and not line.startswith("#")
    ]


def parse_marked_sentence(marked: str) -> tuple[str, int, int]:
    """Return the sentence without its square brackets, and the span that they enclosed.

    >>> parse_marked_sentence("He [ghosted] me.")
    ('He ghosted me.', 3, 10)
    """
    return marked.replace("[", "").replace("]", ""), marked.index("["), marked.index("]") - 1


class SupplementedWordNet:
    """WordNet's senses of each headword, followed by those of the supplement."""

    name = f"{WordNet.name} with lexprism's supplement"

    def __init__(self, wordnet: WordNet, directory: Path) -> None:
        self.wordnet = wordnet
        self._records = [
            record for path in sorted(directory.glob("*.txt")) for record in read_records(path)
        ]
        self.identity = compute_fingerprint(wordnet.identity, self._records)
        self._entries: dict[str, list[tuple[list[str], str]]] = {}
        self._phrases: dict[str, list[str]] = {}
        for record in self._records:
            for headword in _parse_headwords(record):
                self._entries.setdefault(normalize_headword(headword), []).append(
                    (record, headword)
                )
        for lemma in self._entries:
            if not lemma.isalnum() and len(parts := split_headword(lemma)) > 1:
                self._phrases.setdefault(parts[0], []).append(lemma)
        self._get_entry = lru_cache(20_000)(self._read_entry)
        self._get_base_forms = lru_cache(50_000)(self._find_base_forms)

    def senses(self, lemma: str, pos: str | None = None) -> tuple[Sense, ...]:
        """Return the senses of the headword `lemma`."""
        entry = self._get_entry(lemma)
        return entry if pos is None else tuple(sense for sense in entry if sense.pos == pos)

    def get_base_forms(self, word: str) -> list[tuple[str, str]]:
        """Return every (base form, part of speech) that `word` can inflect, listed or not."""
        return self._get_base_forms(word)

    def get_phrases(self, first_word: str) -> list[str]:
        """Return the multiword headwords that begin with `first_word`."""
        phrases = self.wordnet.get_phrases(first_word) + self._phrases.get(first_word, [])
        return list(dict.fromkeys(phrases))

    def list_supplement_senses(self) -> list[Sense]:
        """Return one sense for each record of the supplement, under its first headword."""
        return [_build_sense(record, _parse_headwords(record)[0]) for record in self._records]

    def iter_supplement_uses(self) -> Iterator[TaggedUse]:
        """Yield every example of the supplement."""
        for record, sense in zip(self._records, self.list_supplement_senses(), strict=True):
            for sentence, start, end in map(parse_marked_sentence, record[3:]):
                yield TaggedUse(sentence[start:end], sentence, start, end, sense)

    def _read_entry(self, lemma: str) -> tuple[Sense, ...]:
        entries = self._entries.get(normalize_headword(lemma), [])
        return (*self.wordnet.senses(lemma), *(_build_sense(*entry) for entry in entries))

    def _find_base_forms(self, word: str) -> list[tuple[str, str]]:
        # WordNet's exception lists lack the doubled consonants of new verbs, as in "vlogging".
        guesses = [form for form in guess_base_forms(word) if form[0] in self._entries]
        forms = [*self.wordnet.get_base_forms(word), *guesses, (word, "interjection")]
        return list(dict.fromkeys(forms))


def load_dictionary() -> SupplementedWordNet:
    """Open WordNet with the supplement. Calls share one instance for each copy of WordNet."""
    return _open_dictionary(load_wordnet(), SUPPLEMENT_DIRECTORY)


_open_dictionary = cache(SupplementedWordNet)


def _parse_headwords(record: list[str]) -> tuple[str, ...]:
    return tuple(word.strip() for word in record[0].split(","))


def _build_sense(record: list[str], headword: str) -> Sense:
    headwords, (code, definition, *examples) = _parse_headwords(record), record[1:]
    return Sense(
        f"{headwords[0].lower().replace(' ', '_')}.{code}",
        headword,
        _POS_OF_CODE[code[0]],
        definition,
        tuple(parse_marked_sentence(example)[0] for example in examples),
        headwords,
        dictionary=SUPPLEMENT_NAME,
    )
