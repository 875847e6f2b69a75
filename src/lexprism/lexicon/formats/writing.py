"""Saving a lexicon, with a warning about what the format cannot store."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from lexprism.errors import LexiconError, emit_warning
from lexprism.lexicon.formats.liwc import find_grammatical_names
from lexprism.lexicon.formats.liwc_writing import (
    build_outline,
    can_write_conditions,
    format_dic,
    get_dic_terms,
)
from lexprism.lexicon.value import LexiconValue

if TYPE_CHECKING:
    import polars as pl

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_LOSSLESS_SUFFIXES = (".yaml", ".yml", ".json")


def serialize_lexicon(lexicon: LexiconValue, name: str) -> bytes:
    """Return the content of a file called `name`, and warn of what its format cannot store.

    >>> serialize_lexicon(LexiconValue({"drinks": ["tea"]}), "drinks.dic")
    b'%\\n1\\tdrinks\\n%\\ntea\\t1\\n'
    """
    suffix = Path(name).suffix.lower()
    if suffix not in (*_WRITERS, *_TABLE_SUFFIXES):
        supported = ", ".join([*_WRITERS, *_TABLE_SUFFIXES])
        raise LexiconError(f"Cannot write {name}. End its name in one of {supported}.")
    if suffix not in _LOSSLESS_SUFFIXES:
        get_terms = get_dic_terms if suffix == ".dic" else lambda category: category.signed_terms
        if not any(map(get_terms, lexicon)):
            raise LexiconError(
                f"Cannot write {name}: the lexicon has no terms that {suffix} can store. "
                "Save it as .yaml."
            )
        if losses := _find_losses(lexicon, suffix):
            emit_warning(f"{name} cannot store {'; '.join(losses)}. A .yaml file can.")
    if suffix in _TABLE_SUFFIXES:
        from lexprism.tables import serialize_table

        return serialize_table(_build_long_table(lexicon), name)
    return _WRITERS[suffix](lexicon).encode(errors="replace")


def _find_losses(lexicon: LexiconValue, suffix: str) -> list[str]:
    """Return the features of `lexicon` that a .dic, .dicx or table cannot store."""
    weights = {weight for category in lexicon for weight in category.terms.values()}
    names = set(lexicon.names)
    is_dic = suffix == ".dic"

    def has_field(field: str) -> bool:
        return any(getattr(category, field) for category in lexicon)

    has_lost_conditions = not all(
        is_dic and can_write_conditions(category, term, names)
        for category in lexicon
        for term in category.conditions
    )
    is_lost = {
        "weights (positive ones become 1)": is_dic and any(0 < w != 1 for w in weights),
        "negative weights (those terms are omitted)": is_dic and any(w < 0 for w in weights),
        "opposite poles (their terms are omitted)": is_dic and has_field("opposite"),
        "opposite poles (their terms get negative weights)": not is_dic and has_field("opposite"),
        "conditions (those terms always count)": has_lost_conditions,
        "sentences": has_field("sentences"),
        "counterexamples": has_field("counterexamples"),
        "descriptions": has_field("description"),
        "text statistics (their categories count only terms)": has_field("statistic"),
        "coded texts": bool(lexicon.coded),
        "labels": not is_dic and has_field("label"),
        "the hierarchy": has_field("parent") and not (is_dic and build_outline(lexicon)),
        "which categories are grammatical": find_grammatical_names(lexicon.names)
        != {category.name for category in lexicon if category.grammatical},
        "categories without terms": suffix in _TABLE_SUFFIXES
        and not all(c.signed_terms for c in lexicon),
        "terms without a category": is_dic and bool(lexicon.unassigned),
        "brackets in a name (they are read as a label)": is_dic and any(" (" in n for n in names),
        "| in a name (it is read as a hierarchy)": suffix == ".dicx" and "|" in "".join(names),
    }
    return [feature for feature in is_lost if is_lost[feature]]


def _build_long_table(lexicon: LexiconValue) -> pl.DataFrame:
    """Return `category`, `term` and `weight`. An unassigned term has one row, of weight 0."""
    import polars as pl

    rows = [(c.name, term, weight) for c in lexicon for term, weight in c.signed_terms.items()]
    rows += [(rows[-1][0], term, 0.0) for term in lexicon.unassigned if rows]
    schema = pl.Schema({"category": pl.String, "term": pl.String, "weight": pl.Float64})
    return pl.DataFrame(rows, schema, orient="row")


class _Dumper(yaml.CSafeDumper):
    """Writes terms in flow style, and sentences in block style."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_list(self, data: list[object]) -> yaml.SequenceNode:  # type: ignore[override]
        has_only_terms = all(isinstance(item, str) and item.count(" ") < 4 for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=has_only_terms)


_Dumper.add_representer(list, _Dumper.represent_list)


def _get_content(lexicon: LexiconValue) -> dict[str, object]:
    return {key: value for key, value in lexicon.to_dict().items() if key != "unscored"}


def _format_yaml(lexicon: LexiconValue) -> str:
    return yaml.dump(
        _get_content(lexicon), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=96
    )


def _format_json(lexicon: LexiconValue) -> str:
    return json.dumps(_get_content(lexicon), ensure_ascii=False, indent=1) + "\n"


def _format_dicx(lexicon: LexiconValue) -> str:
    rows: dict[str, dict[str, str]] = {term: {} for term in sorted(lexicon.terms)}
    for category in lexicon:
        for term, weight in category.signed_terms.items():
            rows[term][category.name] = "X" if weight == 1 else repr(weight)
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(["DicTerm", *lexicon.names])
    for term, cells in rows.items():
        writer.writerow([term, *(cells.get(name, "") for name in lexicon.names)])
    return buffer.getvalue()


_WRITERS: dict[str, Callable[[LexiconValue], str]] = {
    ".yaml": _format_yaml,
    ".yml": _format_yaml,
    ".json": _format_json,
    ".dic": format_dic,
    ".dicx": _format_dicx,
}
