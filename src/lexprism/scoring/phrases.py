"""The weighted phrases that represent a category to an encoder."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from lexprism.lexicon import Category
from lexprism.lexicon.wildcards import expand_wildcards

_MAX_GROUP_PHRASES = 25_000

type Spellings = Mapping[str, tuple[str, ...]]
"""The words that each term stands for, as `expand_wildcards` returns them."""

load_spellings = lru_cache(maxsize=4)(expand_wildcards)


def get_term_phrases(terms: Mapping[str, float], spellings: Spellings) -> dict[str, float]:
    """Return terms as plain words. The words of a wildcard share its weight.

    >>> get_term_phrases({"glee*": 1.0}, {"glee*": ("glee", "gleeful")})
    {'glee': 0.5, 'gleeful': 0.5}
    """
    phrases: dict[str, float] = {}
    for term, weight in terms.items():
        words = [word for word in spellings[term] if word]
        for word in words:
            phrases[word] = phrases.get(word, 0.0) + weight / len(words)
    return {phrase: weight for phrase, weight in phrases.items() if weight}


def get_readable_name(category: Category) -> str:
    """Return the category's label or name as plain words."""
    return (category.label or category.name).replace("_", " ").replace(".", " ").lower()


def iter_category_groups(categories: Sequence[Category]) -> Iterator[list[Category]]:
    """Yield consecutive categories whose phrase vectors fit in memory together."""
    group: list[Category] = []
    phrase_count = 0
    for category in categories:
        if phrase_count > _MAX_GROUP_PHRASES:
            yield group
            group, phrase_count = [], 0
        group.append(category)
        phrase_count += len(category.signed_terms) + len(category.sentences) + 1
    yield group
