"""The parts of a lexicon: categories, term conditions and labelled samples."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from lexprism.errors import LexiconError, format_suggestion
from lexprism.text.statistics import STATISTICS
from lexprism.text.words import normalize_text

MAX_ENTRIES = 2_000_000
MAX_CATEGORIES = 10_000
MAX_TERM_LENGTH = 1_000

type Terms = str | Iterable[str] | Mapping[str, float]
"""One term, several, or terms with their weights."""


def check_size(category_count: int, entry_count: int) -> None:
    """Raise `LexiconError` if a count exceeds its limit."""
    if category_count > MAX_CATEGORIES or entry_count > MAX_ENTRIES:
        raise LexiconError(
            f"A lexicon holds at most {MAX_CATEGORIES:,} categories and {MAX_ENTRIES:,} entries, "
            "and this one has more. Split it."
        )


def clean_name(name: str) -> str:
    """Return a category name with single spaces and composed accents."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def clean_term(term: str) -> str:
    """Return `term` as a lexicon stores it: normalized, with single spaces."""
    if not isinstance(term, str):
        raise LexiconError(f"A term must be text, not {term!r:.60}.")
    cleaned = " ".join(normalize_text(term).split())
    if not cleaned:
        raise LexiconError("A term is empty. Remove it.")
    if len(cleaned) > MAX_TERM_LENGTH:
        raise LexiconError(
            f"The term {cleaned[:30]!r}... has over {MAX_TERM_LENGTH:,} characters. Shorten it."
        )
    return cleaned


def parse_terms(terms: Terms) -> dict[str, float]:
    """Return the cleaned `terms` with their weights, which default to 1."""
    if not isinstance(terms, Mapping):
        return dict.fromkeys(map(clean_term, [terms] if isinstance(terms, str) else terms), 1.0)
    return {clean_term(term): parse_weight(weight, term) for term, weight in terms.items()}


def parse_weight(value: object, term: str) -> float:
    """Return `value` as a finite number, or raise an error that names `term`."""
    try:
        weight = float(value)  # type: ignore[arg-type]
    except TypeError, ValueError, OverflowError:
        weight = math.nan
    if not math.isfinite(weight):
        raise LexiconError(f"The weight of {term!r:.60} must be a number, not {value!r:.60}.")
    return weight


class _FrozenTerms(dict[str, float]):
    """A read-only dict. Lexicons are shared and fingerprinted, so they must not be mutated."""

    def _raise_immutable(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A category is immutable. Use Lexicon.add_terms or remove_terms.")

    __setitem__ = __delitem__ = __ior__ = _raise_immutable
    clear = pop = popitem = setdefault = update = _raise_immutable

    def __reduce__(self) -> tuple[object, ...]:
        return _FrozenTerms, (dict(self),)


@dataclass(frozen=True)
class Condition:
    """When a term counts: `after` a word of some categories, or `before` one of some words.

    With `unless`, it counts everywhere else.

    >>> Condition(before=("much",), unless=True).holds(previous=[], following="girl")
    True
    """

    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    unless: bool = False

    def holds(self, previous: Collection[str], following: str) -> bool:
        """Return whether it is met, given the previous word's categories and the next word."""
        is_met = following in self.before or any(name in previous for name in self.after)
        return is_met != self.unless


@dataclass(frozen=True)
class Category:
    """A construct to score, defined by terms, sentences, a description, or two opposite poles.

    Args:
        name: The name of the score column.
        terms: The weight of each term, in which `*` is a wildcard. Terms of weight 0 move to
            `zero_weight_terms`, and from there to `Lexicon.unassigned`.
        sentences: Sentences that express the category.
        counterexamples: Sentences that resemble it but do not express it.
        description: A definition in prose.
        opposite: The pole at the low end of the score.
        label: A longer name for display.
        parent: The name of the category or heading above it.
        grammatical: Whether it is a word class, such as pronouns, which only counting can measure.
        conditions: For some terms, conditions of which one must hold for the term to count.
        id: Its number in a LIWC `.dic` file.
        statistic: A text statistic, such as "words_per_sentence", that `count` adds to the score.

    >>> Category("drinks", {"Tea": 1, "coffee*": 2, "water": 0}).terms
    {'tea': 1.0, 'coffee*': 2.0}
    """

    name: str
    terms: Mapping[str, float] = field(default_factory=dict)
    sentences: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    description: str = ""
    opposite: Category | None = None
    label: str = ""
    parent: str | None = None
    grammatical: bool = False
    conditions: Mapping[str, tuple[Condition, ...]] = field(default_factory=dict)
    id: int | None = field(default=None, compare=False)
    statistic: str = ""
    zero_weight_terms: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise LexiconError(f"A category needs a name, got {self.name!r:.60}.")
        if self.statistic and self.statistic not in STATISTICS:
            suggestion = format_suggestion(self.statistic, STATISTICS)
            raise LexiconError(f"There is no statistic {self.statistic!r:.60}. {suggestion}")
        weights = parse_terms(self.terms)
        terms = {term: weight for term, weight in weights.items() if weight}
        zero_weight_terms = (*self.zero_weight_terms, *weights)
        conditions = {clean_term(term): tuple(rules) for term, rules in self.conditions.items()}
        cleaned = {
            "name": clean_name(self.name),
            "terms": _FrozenTerms(terms),
            "zero_weight_terms": tuple(term for term in zero_weight_terms if term not in terms),
            "sentences": _deduplicate_texts(self.sentences),
            "counterexamples": _deduplicate_texts(self.counterexamples),
            "description": self.description.strip(),
            "conditions": {t: rules for t, rules in conditions.items() if rules and t in terms},
        }
        for name, value in cleaned.items():
            object.__setattr__(self, name, value)

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def signed_terms(self) -> Mapping[str, float]:
        """The weights for counting: its own, minus those of the opposite pole."""
        if self.opposite is None:
            return self.terms
        signed = dict(self.terms)
        for term, weight in self.opposite.terms.items():
            signed[term] = signed.get(term, 0.0) - weight
        return {term: weight for term, weight in signed.items() if weight}

    @property
    def statements(self) -> list[str]:
        """Its sentences and its description."""
        return [*self.sentences, *filter(None, [self.description])]

    @property
    def is_empty(self) -> bool:
        """Whether only its name defines it."""
        return not (
            self.terms or self.sentences or self.description or self.opposite or self.statistic
        )


def _deduplicate_texts(texts: Iterable[str]) -> tuple[str, ...]:
    stripped = (text.strip() for text in ([texts] if isinstance(texts, str) else texts))
    return tuple(dict.fromkeys(filter(None, stripped)))


@dataclass(frozen=True)
class CodedSample:
    """Texts, each coded from 0 (absent) to 1 (present) on every category in `codes`.

    Args:
        texts: The labelled texts.
        codes: For each category name, one code per text.

    >>> CodedSample(("Yippee!", "It is noon."), {"joy": (1, 0)}).codes
    {'joy': (1.0, 0.0)}
    """

    texts: tuple[str, ...]
    codes: Mapping[str, tuple[float, ...]]

    def __post_init__(self) -> None:
        object.__setattr__(self, "texts", tuple(self.texts))
        codes = {name: tuple(map(float, values)) for name, values in self.codes.items()}
        for name, values in codes.items():
            if len(values) != len(self.texts) or not all(0 <= code <= 1 for code in set(values)):
                raise LexiconError(
                    f"The coded sample needs one code from 0 to 1 per text for {name!r}."
                )
        object.__setattr__(self, "codes", codes)
