"""Converting between categories and the plain data of Python, YAML or JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

from lexprism.errors import LexiconError, format_suggestion
from lexprism.lexicon.category import (
    Category,
    CodedSample,
    Condition,
    check_size,
    clean_name,
    parse_terms,
    parse_weight,
)

_CONTENT_FIELDS = ("terms", "sentences", "counterexamples", "description", "opposite")
_FIELDS = (
    *_CONTENT_FIELDS,
    "name",
    "label",
    "parent",
    "grammatical",
    "conditions",
    "id",
    "statistic",
)
MAX_DEPTH = 30

type Branch = tuple[tuple[str, ...], Category]
"""A category and the headings above it, outermost first."""


class LocatedMapping(dict[str, object]):
    """A mapping read from a file, with the line number of each key."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}


def is_sentence(text: object) -> bool:
    """Return whether an item of a plain list is a sentence, as opposed to a term.

    >>> is_sentence("I feel calm."), is_sentence("over the moon")
    (True, False)
    """
    if not isinstance(text, str) or not (text := text.strip()):
        return False
    word_count = len(text.split())
    is_punctuated = text[-1] in ".?!" and not text[0].islower() and text[0].isalpha()
    return word_count > (2 if is_punctuated else 7) or (text[-1] in "。？！" and len(text) > 4)


def read_categories(mapping: Mapping[str, object]) -> list[Category]:
    """Return the categories of a mapping from names to definitions or to nested mappings."""
    check_size(len(mapping), 0)
    return flatten_branches(list(_iter_branches(mapping, ())))


def _iter_branches(mapping: Mapping[str, object], headings: tuple[str, ...]) -> Iterator[Branch]:
    if len(headings) > MAX_DEPTH:
        raise LexiconError(f"The categories are nested more than {MAX_DEPTH} deep.")
    for name, value in mapping.items():
        if isinstance(value, Mapping) and _is_group(value):
            yield from _iter_branches(value, (*headings, str(name)))
            continue
        try:
            yield headings, read_category(str(name), value)
        except LexiconError as error:
            line = f" (line {mapping.lines[name]})" if isinstance(mapping, LocatedMapping) else ""
            raise LexiconError(f"In the category {name!r:.60}{line}: {error}") from None


def _is_group(value: Mapping[str, object]) -> bool:
    if has_fields(value):
        return False
    return any(isinstance(item, Iterable) and not isinstance(item, str) for item in value.values())


def has_fields(value: Mapping[str, object]) -> bool:
    """Return whether the keys are field names. `{"terms": 0.5}` is a term and its weight."""
    return not all(map(is_weight, value.values())) and (
        any(key in value for key in _CONTENT_FIELDS) or all(key in _FIELDS for key in value)
    )


def is_weight(value: object) -> bool:
    """Return whether `value` is a finite number, or a string of one."""
    try:
        parse_weight(value, "")
    except LexiconError:
        return False
    return True


def flatten_branches(branches: Sequence[Branch]) -> list[Category]:
    """Return the categories of a tree. Those with duplicate names get their dotted paths."""
    name_counts = Counter(category.name for _, category in branches)
    names = {}
    for headings, category in branches:
        path = (*map(clean_name, headings), category.name)
        names[path] = ".".join(path) if name_counts[category.name] > 1 else category.name
    categories = []
    for headings, category in branches:
        if headings := tuple(map(clean_name, headings)):
            parent = names.get(headings, ".".join(headings))
            category = replace(category, name=names[*headings, category.name], parent=parent)
        categories.append(category)
    return categories


def read_category(name: str, value: object) -> Category:
    """Build a category from terms or sentences, weighted terms, a description, or fields."""
    if isinstance(value, Category):
        return value if value.name == name else replace(value, name=name)
    if isinstance(value, Mapping):
        return read_fields(name, value) if has_fields(value) else Category(name, value)
    if isinstance(value, str):
        parts = [part for part in value.split(",") if part.strip()]
        if any(len(part.split()) > 3 or is_sentence(part) for part in parts):
            return Category(name, description=value)
        return Category(name, parse_terms(parts))
    items = expect_texts(value, "a list of terms")
    terms = parse_terms(item for item in items if not is_sentence(item))
    return Category(name, terms, tuple(filter(is_sentence, items)))


def read_fields(name: str, fields: Mapping[str, object]) -> Category:
    """Build a category from the mapping that `write_category` returns."""
    for key in fields:
        if key not in _FIELDS:
            raise LexiconError(
                f"There is no field {key!r:.60}. {format_suggestion(str(key), _FIELDS)}"
            )
    terms = fields.get("terms")
    opposite_pole = None
    if opposite := fields.get("opposite"):
        pole = opposite.get("name") if isinstance(opposite, Mapping) else None
        if isinstance(opposite, Category):
            pole = opposite.name
        elif isinstance(opposite, Mapping) and has_fields(opposite) and "opposite" in opposite:
            raise LexiconError("An opposite pole can't have an opposite of its own.")
        opposite_pole = read_category(pole if isinstance(pole, str) else f"not {name}", opposite)
    if isinstance(terms, str):
        terms = [term for term in terms.split(",") if term.strip()]
    return Category(
        name,
        terms if isinstance(terms, Mapping) else dict.fromkeys(expect_texts(terms, "terms"), 1.0),
        expect_texts(fields.get("sentences"), "sentences"),
        expect_texts(fields.get("counterexamples"), "counterexamples"),
        expect_text(fields.get("description"), "description"),
        opposite_pole,
        expect_text(fields.get("label"), "label"),
        expect_text(fields.get("parent"), "parent") or None,
        _parse_flag(fields.get("grammatical")),
        {
            term: tuple(map(_read_condition, expect_list(rules, "conditions")))
            for term, rules in expect_mapping(fields.get("conditions"), "conditions").items()
        },
        None if fields.get("id") in (None, "") else int(parse_weight(fields["id"], "id")),
        expect_text(fields.get("statistic"), "statistic"),
    )


def _read_condition(value: object) -> Condition:
    rule = expect_mapping(value, "a condition")
    before = parse_terms(expect_texts(rule.get("before"), "before"))
    return Condition(
        expect_texts(rule.get("after"), "after"), tuple(before), _parse_flag(rule.get("unless"))
    )


def write_category(category: Category) -> dict[str, object]:
    """Return the fields of `category` that differ from their defaults."""
    is_unweighted = set(category.terms.values()) <= {1.0}
    opposite = category.opposite
    fields = {
        "id": category.id,
        "statistic": category.statistic,
        "label": category.label,
        "parent": category.parent,
        "description": category.description,
        "grammatical": category.grammatical,
        "terms": list(category.terms) if is_unweighted else dict(category.terms),
        "sentences": list(category.sentences),
        "counterexamples": list(category.counterexamples),
        "opposite": opposite and {"name": opposite.name, **write_category(opposite)},
        "conditions": {
            term: [
                {"after": list(rule.after), "before": list(rule.before), "unless": rule.unless}
                for rule in rules
            ]
            for term, rules in category.conditions.items()
        },
    }
    return {key: value for key, value in fields.items() if value or key == "terms"}


def read_sample(value: object) -> CodedSample:
    """Build a sample from the mapping that `write_sample` returns."""
    sample = expect_mapping(value, "a coded sample")
    rows = [
        expect_mapping(row, "a coded text") for row in expect_list(sample.get("texts"), "texts")
    ]
    codes = {
        name: [0.0] * len(rows) for name in expect_texts(sample.get("categories"), "categories")
    }
    for index, row in enumerate(rows):
        for name, code in expect_mapping(row.get("codes"), "codes").items():
            if name not in codes:
                raise LexiconError(
                    f"A text is coded on {name!r:.60}, which its sample's `categories` lacks."
                )
            codes[name][index] = parse_weight(code, name)
    texts = tuple(expect_text(row.get("text"), "text") for row in rows)
    return CodedSample(texts, {name: tuple(values) for name, values in codes.items()})


def write_sample(sample: CodedSample) -> dict[str, object]:
    """Return `sample` as plain data, without the codes of 0."""
    rows: list[dict[str, float]] = [{} for _ in sample.texts]
    for name, codes in sample.codes.items():
        for row, code in zip(compress(rows, codes), filter(None, codes), strict=True):
            row[name] = code
    texts = [{"text": text, "codes": row} for text, row in zip(sample.texts, rows, strict=True)]
    return {"categories": list(sample.codes), "texts": texts}


def expect_text(value: object, field_name: str) -> str:
    """Return `value`, which must be a string or None."""
    if value is not None and not isinstance(value, str):
        raise LexiconError(f"Expected text for {field_name}, not {value!r:.60}.")
    return value or ""


def expect_mapping(value: object, field_name: str) -> Mapping[str, object]:
    """Return `value`, which must be a mapping or empty."""
    if isinstance(value, Mapping):
        return value
    if value not in (None, ""):
        raise LexiconError(f"Expected names with values for {field_name}, not {value!r:.60}.")
    return {}


def expect_list(value: object, field_name: str) -> list[object]:
    """Return `value` as a list. It must be a list, one string or None."""
    if value is None or isinstance(value, str):
        return [value] if value else []
    if isinstance(value, Mapping) or not isinstance(value, Iterable):
        raise LexiconError(f"Expected a list for {field_name}, not {value!r:.60}.")
    return list(value)


def expect_texts(value: object, field_name: str) -> tuple[str, ...]:
    items = expect_list(value, field_name)
    check_size(0, len(items))
    for item in items:
        if not isinstance(item, str):
            raise LexiconError(
                f"Expected only text in {field_name}, not {item!r:.60}. Put it in quotes."
            )
    return tuple(map(str, items))


def _parse_flag(value: object) -> bool:
    return str(value).lower() in ("true", "yes")
