"""YAML and JSON: lexprism's own format, and plain nested maps such as quanteda's."""

import json
import re
from collections.abc import Mapping

from lexprism.errors import LexiconError
from lexprism.lexicon.category import Category, parse_weight
from lexprism.lexicon.columns import ColumnSelection
from lexprism.lexicon.definitions import (
    MAX_DEPTH,
    expect_texts,
    has_fields,
    is_sentence,
    is_weight,
)
from lexprism.lexicon.formats.entries import LexiconBuilder
from lexprism.lexicon.value import LexiconValue


def parse_json(text: str) -> object:
    """Parse JSON, with numbers as strings."""
    try:
        return json.loads(
            text, parse_int=str, parse_float=str, object_pairs_hook=_reject_duplicate_keys
        )
    except json.JSONDecodeError as error:
        raise LexiconError(f"Line {error.lineno}: this is not JSON ({error.msg}).") from None
    except RecursionError:
        raise LexiconError(f"The nesting is more than {MAX_DEPTH} deep.") from None


def _reject_duplicate_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping = {}
    for name, value in pairs:
        if name in mapping:
            raise LexiconError(f"The name {name!r:.60} occurs twice. Merge the two.")
        mapping[name] = value
    return mapping


def build_nested_lexicon(
    content: object, selection: ColumnSelection, builder: LexiconBuilder, has_globs: bool
) -> LexiconValue:
    """Return the lexicon in parsed YAML or JSON.

    With `has_globs`, `?` in a plain list of terms matches one character, as in quanteda.
    """
    if not isinstance(content, Mapping):
        raise LexiconError("Expected category names, each with its terms, as in `joy: [glad]`.")
    has_term_keys = selection == ColumnSelection(term="keys")
    if selection and not has_term_keys and selection != ColumnSelection(category="keys"):
        raise LexiconError("It has no columns. Pass --term-column keys or --category-column keys.")
    if "lexprism" in content:
        return LexiconValue.from_dict({"name": builder.name, **content})
    if content and not selection and all(map(is_weight, content.values())):
        return LexiconValue([Category(builder.name, content)], builder.name)
    if has_term_keys:
        return _read_term_keys(content, builder)
    if not selection and _has_more_keys_than_items(content):
        raise LexiconError(
            f"Cannot infer whether keys such as {next(iter(content))!r:.40} are terms or "
            "categories. Run `lexprism lexicon convert` with --term-column keys or "
            "--category-column keys."
        )
    if has_globs:
        for name, value in content.items():
            _convert_globs(value, builder, getattr(content, "lines", {}).get(name))
    return LexiconValue(content, builder.name)


def _has_more_keys_than_items(content: Mapping[str, object]) -> bool:
    """Return whether the values repeat as category names do, and terms seldom do."""
    items: set[object] = set()
    for value in content.values():
        if isinstance(value, Mapping) and not all(map(is_weight, value.values())):
            return False
        values = value if isinstance(value, list | Mapping) else [value]
        items.update(item for item in values if isinstance(item, str) and item)
    return len(content) > 2 and 0 < len(items) < len(content)


def _read_term_keys(content: Mapping[str, object], builder: LexiconBuilder) -> LexiconValue:
    """Read terms that map to a category, a list of them, weights by category, or a weight."""
    for term, value in content.items():
        line = getattr(content, "lines", {}).get(term, 1)
        weights = {builder.name: value} if is_weight(value) else value
        if not isinstance(weights, Mapping):
            weights = dict.fromkeys(expect_texts(value, f"the categories of {term!r:.40}"), 1)
        builder.add_term(line, None, term)
        for name, weight in weights.items():
            category = builder.add_category(line, name)
            builder.add_term(line, category, term, parse_weight(weight, term))
    return builder.build_lexicon()


def _convert_globs(value: object, builder: LexiconBuilder, line: int | None) -> None:
    """Replace `?` in the words of plain lists with its wildcard form, in place."""
    if isinstance(value, Mapping) and not has_fields(value):
        for item in value.values():
            _convert_globs(item, builder, line)
    if not isinstance(value, list):
        return
    for index, term in enumerate(value):
        if isinstance(term, str) and "?" in term and not is_sentence(term):
            value[index] = " ".join(
                re.sub(r"(?<!\\)\?", r"\\?", word) if re.search(r"\w", word) else word
                for word in term.split()
            )
            if value[index].endswith("\\?"):
                builder.add_warning(line, "a final ? matches any one character, as in quanteda.")
