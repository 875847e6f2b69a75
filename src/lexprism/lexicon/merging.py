"""Merging categories and lexicons."""

from collections.abc import Sequence
from dataclasses import replace

from lexprism.errors import LexiconError
from lexprism.lexicon.category import Category, CodedSample
from lexprism.lexicon.context import parse_context_term
from lexprism.lexicon.value import LexiconValue
from lexprism.text.words import normalize_text


def _join_categories(parts: Sequence[Category], name: str) -> Category:
    """Return the union of `parts` as one category. A term keeps its first weight."""
    terms: dict[str, float] = {}
    for part in parts:
        terms |= {term: weight for term, weight in part.terms.items() if term not in terms}
    # A term that counts unconditionally in any part counts unconditionally in the whole.
    unconditional_terms = {
        term for part in parts for term in part.terms if term not in part.conditions
    }
    opposites = [part.opposite for part in parts if part.opposite]
    return replace(
        parts[0],
        name=name,
        terms=terms,
        sentences=tuple(text for part in parts for text in part.sentences),
        # A counterexample of one part may be an example of another.
        counterexamples=tuple(
            text
            for text in parts[0].counterexamples
            if all(text in part.counterexamples or part.name == parts[0].name for part in parts)
        ),
        description=" ".join(dict.fromkeys(p.description for p in parts if p.description)),
        opposite=_join_categories(opposites, opposites[0].name) if opposites else None,
        label=parts[0].label if len({part.name for part in parts}) == 1 else "",
        grammatical=all(part.grammatical for part in parts),
        conditions={
            term: tuple(dict.fromkeys(r for part in parts for r in part.conditions.get(term, ())))
            for term in terms
            if term not in unconditional_terms
        },
    )


def merge_categories[T: LexiconValue](lexicon: T, names: Sequence[str], new_name: str) -> T:
    """Return `lexicon` with the categories `names` merged, and all references to them updated."""
    if not names:
        raise LexiconError("Name at least one category to merge.")

    renames = dict.fromkeys(map(normalize_text, names), normalize_text(new_name))

    def update_term(term: str) -> str:
        if (context := parse_context_term(term)) and context.categories:
            categories = dict.fromkeys(renames.get(name, name) for name in context.categories)
            return str(context._replace(categories=tuple(categories)))
        return term

    def update_references(category: Category) -> Category:
        conditions = {
            term: tuple(
                replace(rule, after=tuple(new_name if n in names else n for n in rule.after))
                for rule in rules
            )
            for term, rules in category.conditions.items()
        }
        parent = new_name if category.parent in names else category.parent
        parent = None if parent == category.name else parent
        terms = {update_term(term): weight for term, weight in category.terms.items()}
        return replace(category, terms=terms, parent=parent, conditions=conditions)

    def merge_codes(sample: CodedSample) -> CodedSample:
        codes = {name: values for name, values in sample.codes.items() if name not in names}
        if all(name in sample.codes for name in names):
            columns = zip(*(sample.codes[name] for name in names), strict=True)
            codes[new_name] = tuple(map(max, columns))
        return CodedSample(sample.texts, codes)

    merged = _join_categories([lexicon[name] for name in names], new_name)
    categories = (merged if c.name == names[0] else c for c in lexicon if c.name not in names[1:])
    return replace(
        lexicon,
        categories=tuple(map(update_references, categories)),
        coded=tuple(map(merge_codes, lexicon.coded)),
        unscored=tuple(update_references(c) for c in lexicon.unscored if c.name != new_name),
    )


def merge_lexicons[T: LexiconValue](first: T, second: LexiconValue) -> T:
    """Return the categories of both lexicons, with those of the same name merged."""
    categories = {category.name: category for category in first}
    for category in second:
        name = category.name
        categories[name] = (
            _join_categories([first[name], category], name) if name in first else category
        )
    unscored = {category.name: category for category in (*second.unscored, *first.unscored)}
    return replace(
        first,
        categories=tuple(categories.values()),
        coded=first.coded + second.coded,
        unassigned=first.unassigned + second.unassigned,
        unscored=tuple(category for name, category in unscored.items() if name not in categories),
    )
