"""Lexicon edits: the description that undo shows, and side effects that need confirmation."""

from collections.abc import Sequence

from lexprism.errors import format_names
from lexprism.lexicon import Lexicon, Matcher
from lexprism.lexicon.category import clean_term

type Shadowed = dict[str, dict[str, float]]
"""For each category, the new terms that it would stop counting, with their present weights."""

_MAX_LISTED_TERMS = 3


def format_terms(terms: Sequence[str]) -> str:
    """Return `terms` quoted, for the description of a change."""
    return format_names([f"“{term}”" for term in terms], _MAX_LISTED_TERMS)


def add_terms(
    lexicon: Lexicon, category: str, terms: Sequence[str], weight: float | None, keep_shadowed: bool
) -> tuple[Lexicon, str]:
    """Add `terms`. With a `weight` of None, an existing term keeps its weight."""
    existing = lexicon[category].terms
    weights = {
        term: existing.get(term, 1.0) if weight is None else weight
        for term in map(clean_term, terms)
    }
    edited = lexicon.add_terms(category, weights)
    shadowed = find_shadowed_terms(lexicon, category, terms) if keep_shadowed else {}
    for other_category, other_weights in shadowed.items():
        edited = edited.add_terms(other_category, other_weights)
    if weight == 0:
        return edited, f"set the weight of {format_terms(list(weights))} in {category} to 0"
    if new_terms := [term for term in weights if term not in existing]:
        return edited, f"add {format_terms(new_terms)} to {format_names([category, *shadowed])}"
    return edited, f"set the weight of {format_terms(list(weights))} in {category} to {weight}"


def find_shadowed_terms(lexicon: Lexicon, category: str, terms: Sequence[str]) -> Shadowed:
    """Return the words that other categories count through a wildcard that `terms` override."""
    if not any("*" in term for term in lexicon.terms):
        return {}
    matcher = Matcher(lexicon)
    shadowed: Shadowed = {}
    for term in set(map(clean_term, terms)).difference(lexicon.terms):
        word = term.replace("*", "")
        for match in matcher.matches(word):
            if (match.start, match.end) == (0, len(word)) and "*" in match.term:
                for other_category in match.weights.keys() - {category}:
                    shadowed.setdefault(other_category, {})[term] = match.weights[other_category]
    return shadowed


def describe_shadowing(shadowed: Shadowed) -> list[str]:
    """Return a sentence for each category of `shadowed`."""
    return [
        f"{category} counts {format_terms(sorted(terms))} through a wildcard. The more specific "
        f"term takes precedence, so {category} will stop counting it."
        for category, terms in sorted(shadowed.items())
    ]


def describe_zero_weight(lexicon: Lexicon, category: str, terms: Sequence[str]) -> list[str]:
    """Return what adding `terms` with weight 0 does to those that `category` has."""
    existing = [term for term in map(clean_term, terms) if term in lexicon[category].terms]
    if not existing:
        return []
    return [f"With weight 0, {format_terms(existing)} will no longer count toward {category}."]


def describe_references(lexicon: Lexicon, category: str) -> list[str]:
    """Return a sentence for each other category whose conditions or parent name `category`."""
    sentences = []
    for other in (other for other in lexicon if other.name != category):
        terms = [
            term
            for term, conditions in other.conditions.items()
            if any(category in condition.after for condition in conditions)
        ]
        if terms:
            sentences.append(
                f"In {other.name}, the conditions of {format_terms(terms)} refer to {category}. "
                "They will behave as if no word belonged to it."
            )
        if other.parent == category:
            sentences.append(f"{other.name} will lose its parent category.")
    return sentences
