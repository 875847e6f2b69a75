"""Recognizing a table that `score` wrote, from its Parquet metadata or from its columns."""

import io
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

import polars as pl

from lexprism.corpus import ColumnRoles, Corpus, CorpusBatch
from lexprism.corpus.filters import compute_word_counts
from lexprism.corpus.opening import build_corpus
from lexprism.corpus.roles import TEXT_COUNT, WORD_COUNT
from lexprism.corpus.steps import PassState, Step
from lexprism.errors import InputError, format_names
from lexprism.lexicon.builtin import LEXICONS
from lexprism.scoring.scored_metadata import METADATA_KEY, ScoreMetadata, ScorerRecord
from lexprism.tables import AmbiguousInputError, MemoryFile, Table, find_text_column
from lexprism.tables.columns import TEXT_NAMES, normalize_column_name
from lexprism.tables.numbers import MISSING_MARKERS, parse_numbers

_SAMPLE_SIZE = 200
_MIN_WORD_COUNT_AGREEMENT = 0.8  # below 1, because word counting can change between versions
_MIN_BUILTIN_CATEGORIES = 5  # fewer, such as `joy` and `fear`, could be a study's own ratings


def find_score_metadata(
    table: Table, uploads: Sequence[MemoryFile] = (), input_columns: Collection[str] = ()
) -> ScoreMetadata | None:
    """Return the metadata of a scored table, or None if `table` is not one.

    Args:
        table: The input.
        uploads: The in-memory files that the table was read from.
        input_columns: Columns that the caller uses as inputs, such as an outcome.
    """
    metadata = None
    if WORD_COUNT in table.schema:
        metadata = read_parquet_metadata(table, uploads) or _infer_metadata(table, input_columns)
    names = set(map(normalize_column_name, table.columns))
    if metadata is None and {"textcount", "wordcount"} <= names and not names & TEXT_NAMES:
        # Otherwise a column such as the prompt would be taken for the texts.
        raise AmbiguousInputError(
            "The input seems to be a table of pooled scores whose columns were changed. Restore "
            "text_count, word_count and the scores in that order, or pass --text-column.",
            "text_column",
            table.columns,
        )
    return metadata


def build_stored_corpus(table: Table, metadata: ScoreMetadata) -> Corpus:
    """Return a scored table as a corpus whose word counts and scores are numeric."""
    roles = metadata.roles
    count = len(roles.scores)
    note = (
        f"Using the table's stored scores ({count:,} {'category' if count == 1 else 'categories'}"
        f": {format_names(roles.scores, 3)})."
    )
    corpus = build_corpus(table, [roles.text] if roles.text else [], {})
    return replace(corpus, roles=roles, notes=(note,)).add_step(_ParseScores(roles.scores))


@dataclass(frozen=True, eq=False)
class _ParseScores(Step):
    """Converts the word counts to integers and the score `columns` to 32-bit floats."""

    columns: tuple[str, ...]

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        dtypes = {WORD_COUNT: pl.Int64, **dict.fromkeys(self.columns, pl.Float32)}
        columns = [
            _parse_column(column, dtypes[column.name]) if column.name in dtypes else column
            for column in batch.rows
        ]
        return replace(batch, rows=pl.DataFrame(columns))


def _parse_column(column: pl.Series, dtype: type[pl.DataType]) -> pl.Series:
    if column.dtype == dtype:
        return column
    with suppress(pl.exceptions.PolarsError):
        if not (numbers := column.cast(dtype)).is_infinite().any():
            return numbers
    return parse_numbers(column).cast(dtype)  # saved again by a spreadsheet or R: "1,5" or "NA"


def read_parquet_metadata(table: Table, uploads: Sequence[MemoryFile] = ()) -> ScoreMetadata | None:
    """Return the metadata that all files of `table` record, or None if any has none."""
    files = [(str(path), path) for path in table.paths] + [
        (upload.name, io.BytesIO(upload.data)) for upload in uploads
    ]
    parsed: dict[str, ScoreMetadata] = {}
    for name, file in files:
        if name.lower().endswith((".parquet", ".pq")):
            with file if isinstance(file, io.BytesIO) else file.open("rb") as stream:
                text = pl.read_parquet_metadata(stream).get(METADATA_KEY)
            if text:
                parsed[name] = ScoreMetadata.parse(text, name)
    if not parsed:
        return None
    (first_name, first), *others = parsed.items()
    for name, other in others:
        if [r.fingerprint for r in other.records] != [r.fingerprint for r in first.records]:
            raise InputError(
                f"{first_name} and {name} were scored with different settings, so their scores "
                "are not comparable. Score the original inputs in one run."
            )
    roles = first.roles
    names = [
        *roles.scores,
        *roles.group_by,
        *(v for v in vars(roles).values() if isinstance(v, str)),
    ]
    if len(parsed) < len(files) or not all(name in table.schema for name in names):
        return None
    return replace(first, report=None) if others else first


def _infer_metadata(table: Table, input_columns: Collection[str]) -> ScoreMetadata | None:
    """A scored table has `word_count`, which matches its texts, and then numeric columns."""
    sample = table.head(_SAMPLE_SIZE)
    position = sample.columns.index(WORD_COUNT)
    inputs, trailing = sample.columns[:position], sample.columns[position + 1 :]
    if not _is_numeric(sample[WORD_COUNT]):
        return None
    numeric = list(takewhile(lambda name: _is_numeric(sample[name]), trailing))
    if not numeric:
        return None
    categories = {name: _get_category(name, inputs) for name in numeric}
    builtin = _find_builtin_columns(categories)
    is_pooled = inputs[-1:] == [TEXT_COUNT]
    is_certain = is_pooled or len(builtin) >= _MIN_BUILTIN_CATEGORIES
    # Columns after the last one that must be a score may have been added by the user.
    named = set(map(normalize_column_name, input_columns))
    candidates = [
        name
        for name in numeric
        if (name in builtin and is_certain)
        or categories[name] != name
        or _has_score_format(sample[name])
    ]
    scores = [
        name
        for name in candidates
        if normalize_column_name(name) not in named
        or (name in builtin and is_certain)
        or f"{categories[name]}_input" in inputs
    ]
    if not scores:
        return None
    text_column = None
    if not is_pooled:
        matches = _match_word_counts(sample, inputs)
        if not matches and not is_certain and _infer_text_column(sample, inputs):
            return None
        text_column = _infer_text_column(sample, matches)
    if len(scores) < len(candidates) and not is_certain:
        raise AmbiguousInputError(
            f"Cannot determine whether the columns after word_count ({format_names(scores)}) are "
            "lexprism's scores. Pass --lexicon to score the texts, or move your own columns "
            "before word_count to use the scores.",
            "lexicon",
            list(LEXICONS),
        )
    is_stacked = inputs[-3:] == ["row", "question", "text"] or "question" in inputs[-3:-2]
    is_segmented = inputs[-1:] == ["segment"] and "row" in inputs
    roles = ColumnRoles(
        text=text_column,
        question="question" if is_stacked and "row" in inputs else None,
        row="row" if (is_stacked or is_segmented) and "row" in inputs else None,
        segment="segment" if is_segmented else None,
        speaker="speaker" if "speaker" in inputs else None,
        conversation="conversation" if "conversation" in inputs else None,
        word_count=WORD_COUNT,
        scores=tuple(scores),
    )
    return ScoreMetadata((ScorerRecord(tuple(categories[name] for name in scores)),), roles)


def _is_numeric(column: pl.Series) -> bool:
    if column.dtype != pl.String:
        return column.dtype.is_numeric() or column.dtype == pl.Null
    # A few damaged cells do not end the run of scores; parsing reports them.
    cells = column.alias("cells").drop_nulls().str.strip_chars()
    is_number = cells.str.contains(r"^[+-]?[\d.,]+(?:[eE][+-]?\d+)?$")
    is_missing = cells.str.to_lowercase().is_in(MISSING_MARKERS)
    return 2 * int((is_number | is_missing).sum()) >= len(cells)


def _has_score_format(column: pl.Series) -> bool:
    """A text format shows the decimal point of every score; a workbook stores 50.0 as 50."""
    if column.dtype != pl.String:
        return True
    cells = column.drop_nulls()
    is_fractional = cells.str.contains(r"[.,eE]")
    return bool(is_fractional.any() or (cells == "0").all())


def _get_category(column: str, inputs: Sequence[str]) -> str:
    category = column.removesuffix("_score")
    return category if f"{category}_input" in inputs else column


def _find_builtin_columns(categories: dict[str, str]) -> set[str]:
    if len(categories) < _MIN_BUILTIN_CATEGORIES:
        return set()
    names: set[str] = set()
    for lexicon_name, load_lexicon in LEXICONS.items():
        if not names.issuperset(categories.values()):
            lexicon_names = load_lexicon().names
            names.update(lexicon_names, (f"{lexicon_name}_{name}" for name in lexicon_names))
    return {column for column, category in categories.items() if category in names}


def _match_word_counts(sample: pl.DataFrame, columns: Sequence[str]) -> list[str]:
    """Return the columns whose word counts equal the stored ones."""
    expected = sample[WORD_COUNT].cast(pl.Float64, strict=False)
    matches = []
    for name in columns:
        if sample[name].dtype in (pl.String, pl.Categorical, pl.Enum):
            counts = compute_word_counts(CorpusBatch(sample, expected, name), None)
            is_equal = (counts == expected).drop_nulls()
            if is_equal.sum() >= _MIN_WORD_COUNT_AGREEMENT * len(is_equal):
                matches.append(name)
    return matches


def _infer_text_column(sample: pl.DataFrame, columns: Sequence[str]) -> str | None:
    strings = [name for name in columns if not sample[name].dtype.is_numeric()]
    with suppress(InputError):
        return find_text_column(sample[strings]) if strings else None
    return None
