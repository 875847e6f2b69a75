"""Column names: lookup, text column inference, and collisions."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from lexprism.errors import InputError, format_names, format_suggestion
from lexprism.tables.options import AmbiguousInputError

TEXT_NAMES = frozenset(
    {"text", "texts", "fulltext", "sentence", "sentences", "utterance", "body", "content"}
    | {"message", "comment", "comments", "tweet", "post", "review", "response", "answer"}
    | {"transcript", "essay", "document", "texto", "texte"}
)
PROSE_WORD_COUNT = 3  # a cell with a name or label has fewer words
_MAX_OPTION_COUNT = 11  # the longest common rating scale


def normalize_column_name(name: str) -> str:
    """Return a column name without case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-]+", "", unicodedata.normalize("NFKC", name).casefold())


def find_column(columns: Iterable[str], name: str) -> str:
    """Return the column that matches `name` in any case or spacing.

    Args:
        columns: The column names.
        name: The name that the user gave.

    >>> find_column(["id", "Free Text"], "free_text")
    'Free Text'
    """
    columns = list(columns)
    if name in columns:
        return name
    key = normalize_column_name(name)
    matches = [column for column in columns if normalize_column_name(column) == key]
    if len(matches) > 1:
        raise InputError(f"{name!r} could be any of the columns {matches}. Pass the exact name.")
    if not matches:
        raise InputError(f"There is no column {name!r}. {format_suggestion(name, columns)}")
    return matches[0]


def find_text_column(
    sample: pl.DataFrame, name: str | None = None, *, descriptions: Mapping[str, str] | None = None
) -> str:
    """Return the column `name`, or else the one called `text`, or the only one with prose.

    Args:
        sample: The first rows of the table.
        name: The name that the user gave, if any.
        descriptions: Question wording by column, to list with the candidates in an error.

    >>> find_text_column(pl.DataFrame({"id": ["a1"], "q7": ["I slept badly again."]}))
    'q7'
    """
    if name is not None:
        return find_column(sample.columns, name)
    if sample.width == 1:
        return sample.columns[0]
    cells = {
        column.name: column.alias("cells").cast(pl.String).drop_nulls()
        for column in sample
        if column.dtype in (pl.String, pl.Categorical, pl.Enum)
    }
    exact = [column for column in sample.columns if normalize_column_name(column) == "text"]
    if len(exact) == 1 and not _are_identifiers(sample[exact[0]].alias("cells")):
        return exact[0]
    word_counts = {column: _compute_mean_word_count(values) for column, values in cells.items()}
    with_words = [column for column, count in word_counts.items() if count > 0]
    # The last component counts for a nested field, such as data.body.
    named = [c for c in sample.columns if normalize_column_name(c.split(".")[-1]) in TEXT_NAMES]
    likely = [c for c in with_words if word_counts[c] >= PROSE_WORD_COUNT or c in named]
    likely = [c for c in likely if c in named or not _are_options(cells[c])] or likely
    candidates = list(dict.fromkeys(exact + likely)) or named
    if len(candidates) == 1:
        return candidates[0]
    candidates = candidates or with_words or sample.columns
    labels = [
        f"{column} ({text[:60]!r})"
        if (text := (descriptions or {}).get(column, column)) != column
        else column
        for column in candidates
    ]
    raise AmbiguousInputError(
        "Cannot infer the text column. Pass --text-column. "
        f"Candidates: {format_names(labels, 30)}.",
        "text_column",
        candidates,
    )


def _are_identifiers(cells: pl.Series) -> bool:
    """Whether all values are numbers, ids such as T1, or file names."""
    cells = cells.drop_nulls()
    if cells.is_empty() or cells.dtype != pl.String:
        return cells.dtype.is_numeric()
    return bool(cells.str.contains(r"^[[:graph:]]*([0-9][[:graph:]]*|\.(txt|docx|pdf))$").all())


def _are_options(cells: pl.Series) -> bool:
    """Whether a few values repeat, as the answers to a closed question do."""
    return cells.n_unique() <= min(_MAX_OPTION_COUNT, max(len(cells) / 4, len(cells) > 1))


def _compute_mean_word_count(cells: pl.Series) -> float:
    """Numbers, dates, links and ids such as `p07` count as no words."""
    cells = cells.str.head(500)
    # Chinese and Japanese have no spaces, so two of their characters count as a word.
    counts = cells.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}]{2}|\b[\p{L}\p{M}]+\b")
    is_link = cells.str.contains(r"^[[:graph:]]*[/@_][[:graph:]]*$")
    return float(counts.filter(~is_link).sum()) / max(len(cells), 1)


def deduplicate_names(names: Sequence[str]) -> list[str]:
    """Make blank and repeated column names unique.

    >>> deduplicate_names(["", "q", "q "])
    ['column_1', 'q', 'q_2']
    """
    stripped = [name.strip() or f"column_{number}" for number, name in enumerate(names, 1)]
    reserved, last_suffixes, unique_names = set(stripped), dict[str, int](), []
    for name in stripped:
        candidate = name
        while name in last_suffixes and candidate in reserved:
            last_suffixes[name] += 1
            candidate = f"{name}_{last_suffixes[name]}"
        last_suffixes.setdefault(name, 1)
        reserved.add(candidate)
        unique_names.append(candidate)
    return unique_names


def append_columns(input_frame: pl.DataFrame, new_frame: pl.DataFrame) -> pl.DataFrame:
    """Concatenate two frames horizontally. An input column whose name collides gets `_input`.

    Args:
        input_frame: The user's columns.
        new_frame: The columns to append, which keep their names.

    >>> append_columns(pl.DataFrame({"joy": ["yes"]}), pl.DataFrame({"joy": [1.5]})).columns
    ['joy_input', 'joy']
    """
    new_names = set(new_frame.columns)
    used_names, renames = new_names | set(input_frame.columns), {}
    for name in input_frame.columns:
        if name in new_names:
            candidate = name
            while candidate in used_names:
                candidate += "_input"
            used_names.add(candidate)
            renames[name] = candidate
    return pl.DataFrame([*input_frame.rename(renames), *new_frame])
