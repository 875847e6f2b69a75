"""The content of a lexicon and its edits, which the file formats and `Lexicon` build on."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from lexprism.errors import LexiconError, format_suggestion
from lexprism.lexicon import definitions
from lexprism.lexicon.category import (
    Category,
    CodedSample,
    Terms,
    check_size,
    clean_name,
    parse_terms,
)

FORMAT_VERSION = 1
_FIELDS = ("lexprism", "name", "description", "categories", "coded", "unassigned", "unscored")


@dataclass(frozen=True, init=False, repr=False)
class LexiconValue:
    """An immutable set of categories. `Lexicon` documents the fields."""

    categories: tuple[Category, ...]
    name: str
    description: str
    coded: tuple[CodedSample, ...]
    unassigned: tuple[str, ...]
    unscored: tuple[Category, ...]

    def __init__(
        self,
        categories: Mapping[str, object] | Iterable[Category],
        name: str = "custom",
        description: str = "",
        coded: Iterable[CodedSample] = (),
        unassigned: Iterable[str] = (),
        unscored: Iterable[Category] = (),
    ) -> None:
        if isinstance(categories, Mapping):
            categories = definitions.read_categories(categories)
        items = tuple(categories) if isinstance(categories, Iterable) else (categories,)
        if not all(isinstance(category, Category) for category in items):
            raise LexiconError(
                'Lexicon takes a mapping such as {"drinks": ["tea"]}. '
                "For a file or a built-in lexicon, use Lexicon.load."
            )
        poles = [pole for category in items for pole in (category, category.opposite) if pole]
        zero_weight_terms = [term for pole in poles for term in pole.zero_weight_terms]
        vars(self).update(
            categories=items,
            name=name,
            description=description,
            coded=tuple(sample for sample in coded if sample.codes and sample.texts),
            unassigned=tuple(parse_terms([*unassigned, *zero_weight_terms])),
            unscored=tuple(unscored),
        )
        self._validate(poles)

    def _validate(self, poles: Iterable[Category]) -> None:
        if not self.categories:
            raise LexiconError("A lexicon needs at least one category.")
        check_size(len(self), sum(len(pole.terms) + len(pole.sentences) for pole in poles))
        name, name_count = Counter(self.names).most_common(1)[0]
        if name_count > 1:
            raise LexiconError(f"Two categories are named {name!r}. Rename or merge them.")
        for name in (name for sample in self.coded for name in sample.codes):
            if name not in self:
                raise LexiconError(f"Texts are coded on {name!r}, which is not a category.")

    def to_dict(self) -> dict[str, object]:
        """Return the whole lexicon as JSON-serializable data."""
        content = {
            "lexprism": FORMAT_VERSION,
            "name": self.name,
            "description": self.description,
            "categories": {c.name: definitions.write_category(c) for c in self},
            "coded": [definitions.write_sample(sample) for sample in self.coded],
            "unassigned": list(self.unassigned),
            "unscored": {c.name: definitions.write_category(c) for c in self.unscored},
        }
        return {key: value for key, value in content.items() if value}

    @classmethod
    def from_dict(cls, content: Mapping[str, object]) -> Self:
        """Build a lexicon from the result of `to_dict`."""
        if str(content.get("lexprism")) != str(FORMAT_VERSION):
            raise LexiconError(
                f"This lexprism reads lexicons marked `lexprism: {FORMAT_VERSION}`. "
                "If a newer one saved this lexicon, upgrade."
            )
        for key in content:
            if key not in _FIELDS:
                raise LexiconError(
                    f"There is no field {key!r:.60}. {format_suggestion(str(key), _FIELDS)}"
                )
        return cls(
            definitions.expect_mapping(content.get("categories"), "categories"),
            definitions.expect_text(content.get("name"), "name") or "custom",
            definitions.expect_text(content.get("description"), "description"),
            map(definitions.read_sample, definitions.expect_list(content.get("coded"), "coded")),
            definitions.expect_texts(content.get("unassigned"), "unassigned"),
            definitions.read_categories(
                definitions.expect_mapping(content.get("unscored"), "unscored")
            ),
        )

    @cached_property
    def fingerprint(self) -> str:
        """A digest of everything in the lexicon, the order of its categories included."""
        from lexprism.storage import compute_fingerprint

        return compute_fingerprint(json.dumps(self.to_dict()))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the categories, in order."""
        return tuple(category.name for category in self)

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Every distinct term, those of opposite poles and of no category included."""
        poles = (pole for category in self for pole in (category, category.opposite) if pole)
        return tuple(dict.fromkeys([*(t for pole in poles for t in pole.terms), *self.unassigned]))

    @property
    def is_stylistic(self) -> bool:
        """Whether it has text statistics and only word classes besides, so that it is counted."""
        has_statistics = any(category.statistic for category in (*self, *self.unscored))
        return has_statistics and all(c.grammatical or c.statistic for c in self)

    @cached_property
    def _by_name(self) -> dict[str, Category]:
        return dict(zip(self.names, self.categories, strict=True))

    def __getitem__(self, name: str) -> Category:
        """Return the category `name`, ignoring case."""
        if name in self:
            return self._by_name[name]
        key = clean_name(str(name)).casefold()
        matches = [category for category in self if category.name.casefold() == key]
        if len(matches) != 1:
            suggestion = format_suggestion(str(name), self.names)
            raise LexiconError(f"The lexicon {self.name} has no category {name!r}. {suggestion}")
        return matches[0]

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[Category]:
        return iter(self.categories)

    def __len__(self) -> int:
        return len(self.categories)

    def __hash__(self) -> int:
        return hash(self.names)

    def __repr__(self) -> str:
        return f"<Lexicon {self.name}: {len(self)} categories, {len(self.terms):,} terms>"

    def select(self, names: str | Iterable[str]) -> Self:
        """Return only the categories `names`, in that order, with their counts unchanged."""
        selected = self._get_categories(names)
        excluded = [
            Category(c.name, c.signed_terms, conditions=c.conditions, statistic=c.statistic)
            for c in self
            if c.name not in selected
        ]
        return self._replace_categories(selected.values(), [*self.unscored, *excluded])

    def drop(self, names: str | Iterable[str]) -> Self:
        """Return all categories except `names`, with their counts unchanged."""
        dropped = self._get_categories(names)
        return self.select(name for name in self.names if name not in dropped)

    def add_category(self, name: str, definition: object) -> Self:
        """Add the category `name`, with any `definition` that the constructor accepts."""
        return self._replace_categories([*self, definitions.read_category(name, definition)])

    def remove_category(self, names: str | Iterable[str]) -> Self:
        """Delete the categories `names`, so that their terms no longer consume words."""
        removed = self._get_categories(names)
        return self._replace_categories(
            category for category in self if category.name not in removed
        )

    def revise(self, name: str, /, **fields: object) -> Self:
        """Replace `fields` of the category `name`, such as `description` or `sentences`."""
        old = self[name]
        new = definitions.read_fields(old.name, definitions.write_category(old) | fields)
        return self._replace_categories(new if category is old else category for category in self)

    def add_terms(self, name: str, terms: Terms) -> Self:
        """Add `terms` to the category `name`, or change their weights."""
        return self.revise(name, terms={**self[name].terms, **parse_terms(terms)})

    def remove_terms(self, name: str, terms: Terms) -> Self:
        """Remove `terms` from the category `name`."""
        category, removed = self[name], parse_terms(terms)
        for term in removed:
            if term not in category.terms:
                suggestion = format_suggestion(term, category.terms)
                raise LexiconError(
                    f"The category {category.name} has no term {term!r}. {suggestion}"
                )
        remaining = {term: weight for term, weight in category.terms.items() if term not in removed}
        unassigned = tuple(term for term in self.unassigned if term not in removed)
        revised = self.revise(name, terms=remaining)
        return replace(revised, unassigned=unassigned)

    def _get_categories(self, names: str | Iterable[str]) -> dict[str, Category]:
        categories = (self[name] for name in ([names] if isinstance(names, str) else names))
        return {category.name: category for category in categories}

    def _replace_categories(
        self, categories: Iterable[Category], unscored: Iterable[Category] | None = None
    ) -> Self:
        categories = tuple(categories)
        names = {category.name for category in categories}
        coded = tuple(
            CodedSample(sample.texts, {n: v for n, v in sample.codes.items() if n in names})
            for sample in self.coded
        )
        excluded = self.unscored if unscored is None else unscored
        excluded = tuple(category for category in excluded if category.name not in names)
        return replace(self, categories=categories, coded=coded, unscored=excluded)
