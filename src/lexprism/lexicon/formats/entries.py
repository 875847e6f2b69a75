"""Accumulating a dictionary file's entries and warnings while it is parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexprism.errors import LexiconError, format_names
from lexprism.lexicon.category import (
    Category,
    Condition,
    check_size,
    clean_name,
    clean_term,
    parse_weight,
)
from lexprism.lexicon.definitions import MAX_DEPTH, flatten_branches, is_sentence
from lexprism.lexicon.value import LexiconValue

_MAX_WARNINGS = 10
_CONTROL_CODE = re.compile(r"\x1b\[[\d;]*m|[\0-\x08]")


def build_line_error(line: int, message: str) -> LexiconError:
    """Build the error for one line. `read_lexicon` prefixes the file name."""
    return LexiconError(f"Line {line}: {message}")


@dataclass
class CategoryBuilder:
    """A category that is being parsed. A heading that stays empty only groups others."""

    path: tuple[str, ...]
    is_heading: bool = False
    id: int | None = None
    label: str = ""
    description: str = ""
    terms: dict[str, float] = field(default_factory=dict)
    sentences: list[str] = field(default_factory=list)
    conditions: dict[str, tuple[Condition, ...]] = field(default_factory=dict)

    def build_category(self) -> Category:
        """Return the category as parsed so far."""
        return Category(
            self.path[-1],
            self.terms,
            tuple(self.sentences),
            description=self.description,
            label=self.label,
            conditions=self.conditions,
            id=self.id,
        )


class LexiconBuilder:
    """Collects a file's categories and terms, and enforces the size limits."""

    def __init__(self, name: str) -> None:
        self.name = name or "terms"
        self._categories: dict[tuple[str, ...], CategoryBuilder] = {}
        self._unassigned: dict[str, None] = {}
        self._warning_lines: dict[str, list[int]] = {}
        self._entry_count = 0

    def add_category(self, line: int, *path: str, is_heading: bool = False) -> CategoryBuilder:
        """Return the category at `path` (any headings, then its name), which is added if new."""
        path = tuple(map(clean_name, path))
        if not all(path):
            raise build_line_error(line, "a category has no name. Give it one.")
        if len(path) > MAX_DEPTH:
            raise build_line_error(line, f"the categories are nested more than {MAX_DEPTH} deep.")
        if path not in self._categories:
            self._categories[path] = CategoryBuilder(path, is_heading)
            check_size(len(self._categories), self._entry_count)
        return self._categories[path]

    def add_term(
        self, line: int, category: CategoryBuilder | None, term: str, weight: float = 1.0
    ) -> str:
        """Add `term`, as unassigned if it has no category or weight, and return it cleaned."""
        try:
            term, weight = clean_term(_CONTROL_CODE.sub("", term)), parse_weight(weight, term)
        except LexiconError as error:
            raise build_line_error(line, str(error)[0].lower() + str(error)[1:]) from None
        if category is None or not weight:
            self._unassigned[term] = None
        elif term not in category.terms:
            category.terms[term] = weight
            self._entry_count += 1
            check_size(0, self._entry_count)
        elif category.terms[term] != weight:
            self.add_warning(line, "a term is repeated with another weight; the first is used.")
        return term

    def add_item(
        self, line: int, category: CategoryBuilder, item: str, weight: float = 1.0
    ) -> None:
        """Add `item` as a sentence if it has the form of one, and otherwise as a term."""
        if is_sentence(item):
            category.sentences.append(item)
        else:
            self.add_term(line, category, item, weight)

    def discard_unassigned(self, term: str) -> None:
        """Forget that `term` was listed without a category."""
        self._unassigned.pop(term, None)

    def add_warning(self, line: int | None, message: str) -> None:
        """Record a warning. Equal messages are reported once, with their lines."""
        self._warning_lines.setdefault(message, []).extend([line] if line else [])

    def iter_warnings(self) -> Iterator[str]:
        """Yield the warnings, formatted to follow the file name."""
        for message, numbers in list(self._warning_lines.items())[:_MAX_WARNINGS]:
            lines = dict.fromkeys(map(str, numbers))
            location = f", line{'s' * (len(lines) > 1)} {format_names(lines, 3)}"
            yield f"{location if lines else ''}: {message}"

    def build_lexicon(self) -> LexiconValue:
        """Return the lexicon of all entries."""
        builders = self._categories.values()
        branches = [
            (builder.path[:-1], category)
            for builder in builders
            if not ((category := builder.build_category()).is_empty and builder.is_heading)
        ]
        if all(category.is_empty for _, category in branches):
            raise LexiconError("It contains no terms. List some under each category.")
        assigned = {term for builder in builders for term in builder.terms}
        unassigned = [term for term in self._unassigned if term not in assigned]
        return LexiconValue(flatten_branches(branches), self.name, unassigned=unassigned)


class Outline:
    """Tracks indentation, to give the path of headings above a line."""

    def __init__(self) -> None:
        self._stack: list[tuple[int, str]] = []

    def get_headings(self, line: str) -> tuple[str, ...]:
        """Return the headings that `line` is indented under."""
        while self._stack and self._stack[-1][0] >= get_indentation(line):
            self._stack.pop()
        return tuple(name for _, name in self._stack)

    def push_heading(self, line: str, name: str) -> tuple[str, ...]:
        """Add the heading `name` of `line`, and return its path."""
        path = (*self.get_headings(line), name)
        self._stack.append((get_indentation(line), name))
        return path


def get_indentation(line: str) -> int:
    """Return the width of the leading whitespace, with four spaces for a tab."""
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def number_lines(text: str) -> list[tuple[int, str]]:
    """Return the non-blank lines with their numbers, from 1."""
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
