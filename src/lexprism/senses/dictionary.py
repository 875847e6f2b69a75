"""The interface of a sense inventory: WordNet with its supplement, or a user's glossary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")


@dataclass(frozen=True)
class Sense:
    """One meaning of one headword.

    Args:
        key: The identifier, unique within the dictionary.
        lemma: The headword as the dictionary spells it, with spaces in a phrase.
        pos: One of `PARTS_OF_SPEECH`, "interjection", or None if a glossary omits it.
        definition: The dictionary's definition.
        examples: Sentences that use the headword or a synonym.
        synonyms: Every headword with this meaning, including `lemma`.
        number: The position of the sense in its entry, from 1.
        count: The frequency of the sense in SemCor, as WordNet records it.
        synset: WordNet's synset number, which varies between copies. None outside WordNet.
        dictionary: The name of the dictionary that lists the sense.

    >>> Sense("mood#1", "mood", "noun", "a state of feeling").examples
    ()
    """

    key: str
    lemma: str
    pos: str | None
    definition: str
    examples: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    number: int = 1
    count: int = 0
    synset: int | None = None
    dictionary: str = ""


class TaggedUse(NamedTuple):
    """An occurrence of a word with a known sense. `word` is `sentence[start:end]`."""

    word: str
    sentence: str
    start: int
    end: int
    sense: Sense


class Dictionary(Protocol):
    """Headwords and their senses."""

    @property
    def name(self) -> str:
        """The name of the dictionary in results and messages."""

    def __hash__(self) -> int: ...

    def senses(self, lemma: str, pos: str | None = None) -> tuple[Sense, ...]:
        """Return the senses of the headword `lemma`, in the dictionary's order."""

    def get_base_forms(self, word: str) -> Sequence[tuple[str, str]]:
        """Return every (base form, part of speech) that `word` can inflect, listed or not."""

    def get_phrases(self, first_word: str) -> Sequence[str]:
        """Return the multiword headwords that begin with `first_word`."""
