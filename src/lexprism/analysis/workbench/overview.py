"""The contents of a lexicon as tables."""

from lexprism.analysis.workbench.results import Row, Section
from lexprism.errors import format_names
from lexprism.lexicon import Category, Lexicon, Matcher


def build_overview(
    lexicon: Lexicon, *, full: bool = False, term: str | None = None
) -> list[Section]:
    """Return a row per category, all fields if `full`, or the categories that count `term`.

    >>> build_overview(Lexicon({"joy": ["glee*"]}), term="gleeful")[0].rows
    [{'text': 'gleeful', 'term': 'glee*', 'category': 'joy', 'weight': 1.0}]
    """
    if term is not None:
        rows: list[Row] = [
            {"text": term[m.start : m.end], "term": m.term, "category": name, "weight": weight}
            for m in Matcher(lexicon).matches(term)
            for name, weight in m.weights.items()
        ]
        return [Section(f"{term!r} in {lexicon.name}", rows, "" if rows else "It is not counted.")]
    if full:
        return [
            Section(c.name, [{"": k, " ": v} for k, v in _format_fields(c).items() if v])
            for c in lexicon
        ]
    table: list[Row] = [
        {
            "category": c.name,
            "parent": c.parent or "",
            "terms": len(c.signed_terms),
            "sentences": len(c.sentences),
            "examples": format_names(c.terms, 6) or next(iter(c.sentences), c.description),
        }
        for c in lexicon
    ]
    column_names = [name for name in table[0] if any(row[name] for row in table)]
    title = f"{lexicon.name}: {len(lexicon):,} categories, {len(lexicon.terms):,} terms"
    return [
        Section(
            title,
            [{name: row[name] for name in column_names} for row in table],
            lexicon.description,
        )
    ]


def _format_fields(category: Category) -> Row:
    terms = (term if w == 1 else f"{term} ({w:g})" for term, w in category.terms.items())
    opposite = _format_fields(category.opposite) if category.opposite else {}
    return {
        "label": category.label,
        "parent": category.parent,
        "description": category.description,
        "grammatical": category.grammatical,
        "terms": ", ".join(terms),
        "conditional": ", ".join(category.conditions),
        "sentences": " | ".join(category.sentences),
        "counterexamples": " | ".join(category.counterexamples),
        **{f"opposite {name}": value for name, value in opposite.items()},
    }
