"""`Lexicon`: a lexicon's content, with loading, saving and merging."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lexprism.errors import LexiconError
from lexprism.lexicon.builtin import LEXICONS
from lexprism.lexicon.category import clean_name
from lexprism.lexicon.columns import ColumnSelection
from lexprism.lexicon.merging import merge_categories, merge_lexicons
from lexprism.lexicon.value import LexiconValue

if TYPE_CHECKING:
    from lexprism.tables import MemoryFile


class Lexicon(LexiconValue):
    """Named categories. A lexicon is immutable: each editing method returns a new one.

    Args:
        categories: `Category` objects, or a mapping from each name to a list of terms or
            sentences, to terms with weights, to a description, or to the fields of `Category`.
        name: The lexicon's name.
        description: What the lexicon measures, and its source.
        coded: Texts with labels for the categories.
        unassigned: Terms without a category or of weight 0. They consume their words.
        unscored: The categories that `select` and `drop` exclude. Their terms still consume their
            words, so that selecting categories changes no count.

    >>> lexicon = Lexicon({"drinks": ["tea", "coffee"], "calm": {"still": 1, "storm*": -2}})
    >>> lexicon.names
    ('drinks', 'calm')
    >>> lexicon.add_terms("drinks", ["cocoa"])["drinks"].terms
    {'tea': 1.0, 'coffee': 1.0, 'cocoa': 1.0}
    """

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str] | Mapping[str, object] | MemoryFile | Lexicon,
        *,
        encoding: str | None = None,
        term_column: str | int | None = None,
        category_column: str | int | None = None,
        weight_column: str | int | Iterable[str | int] | None = None,
        is_encoding_hint: bool = False,
    ) -> Lexicon:
        """Load a lexicon. A column is given by its name, or by its number from 1.

        Args:
            source: "empath", "psych", "style", a dictionary file, or a mapping.
            encoding: The encoding of a file that is not Unicode; by default it is detected.
            term_column: The column of terms, or "keys" if the keys of JSON or YAML are terms.
            category_column: The column of category names, "header" if each column lists a
                category's terms, or "keys" if the keys of JSON or YAML are categories.
            weight_column: The column of weights. Several become one category each.
            is_encoding_hint: Whether `encoding` was given for other files, so that it is only
                a candidate for this one.

        >>> len(Lexicon.load("empath"))
        194
        """
        selection = ColumnSelection.build(term_column, category_column, weight_column)
        is_builtin = isinstance(source, str) and source.lower() in LEXICONS
        if selection and (is_builtin or isinstance(source, Lexicon | Mapping)):
            raise LexiconError("The term, category and weight columns apply only to a file.")
        if isinstance(source, Lexicon):
            return source
        if isinstance(source, Mapping):
            return cls.from_dict(source) if "lexprism" in source else cls(source)
        if is_builtin:
            return _load_builtin(str(source).lower())
        from lexprism.lexicon.formats.reading import read_lexicon

        return _convert_value(read_lexicon(source, encoding, is_encoding_hint, selection))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write .yaml, .json, .csv, .tsv, .xlsx, .dic or .dicx, and warn of any loss."""
        from lexprism.storage import write_atomically

        data = self.to_bytes(Path(path).name)
        with write_atomically(Path(path).expanduser()) as temporary_path:
            temporary_path.write_bytes(data)

    def to_bytes(self, name: str) -> bytes:
        """Return the content of the file that `save(name)` would write."""
        from lexprism.lexicon.formats.writing import serialize_lexicon

        return serialize_lexicon(self, name)

    def rename(self, name: str, new_name: str) -> Lexicon:
        """Rename the category `name` to `new_name`."""
        return self.merge_categories([name], new_name)

    def merge_categories(self, names: Iterable[str], new_name: str) -> Lexicon:
        """Merge the categories `names` into `new_name`, at the position of the first."""
        return merge_categories(self, list(self._get_categories(names)), clean_name(new_name))

    def merge(self, other: Lexicon | Mapping[str, object]) -> Lexicon:
        """Add the categories of `other`, and merge those with the same name."""
        return merge_lexicons(self, Lexicon.load(other))


@cache
def _load_builtin(name: str) -> Lexicon:
    return _convert_value(LEXICONS[name]())


def _convert_value(value: LexiconValue) -> Lexicon:
    return Lexicon(**{field.name: getattr(value, field.name) for field in fields(value)})
