"""The column layout of a scored table, and what its Parquet metadata records."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import polars as pl

from lexprism.corpus import ColumnRoles, ReadReport
from lexprism.corpus.roles import TEXT_COUNT, WORD_COUNT
from lexprism.errors import StorageError, emit_warning, format_names
from lexprism.lexicon.builtin import LEXICONS
from lexprism.scoring.batches import ScoreArrays, ScorerSet
from lexprism.scoring.reference import ReferenceFile
from lexprism.scoring.scale import ScoreScale
from lexprism.scoring.scored_language import find_builtin_name
from lexprism.scoring.scorer import Scorer
from lexprism.tables import FileReport, SkippedRows, append_columns

METADATA_KEY = "lexprism.scores"
FORMAT_VERSION = 1
_MAX_RECORDED_FILES = 3

UNKNOWN_SCALE = ScoreScale(
    unit="Score",
    description="The scores were read from a table that does not record their method.",
    methods_phrase="as stored in the input table",
    value_template="a score of {}",
)


@dataclass(frozen=True)
class ScorerRecord:
    """What a scored table knows of one scorer. It holds no terms and no texts.

    Args:
        categories: The names of the scorer's categories in the table.
        scale: What the scores mean.
        description: `Scorer.describe()`, or None if the table does not record it.
        fingerprint: The digest of everything that determines the scores, or None.
        arguments: The arguments that recreate the scorer, if they are names and paths.
        training_digests: `Scorer.training_digests`, by the categories' names in the table.
    """

    categories: tuple[str, ...]
    scale: ScoreScale = UNKNOWN_SCALE
    description: Mapping[str, str | int | None] | None = None
    fingerprint: str | None = None
    arguments: Mapping[str, object] | None = None
    training_digests: Mapping[str, str] | None = None


def build_records(scorers: ScorerSet) -> tuple[ScorerRecord, ...]:
    """Return the record of each scorer."""
    return tuple(
        ScorerRecord(
            categories,
            scorer.scale,
            scorer.describe(),
            compute_score_fingerprint(scorer),
            _get_arguments(scorer),
            {categories[scorer.categories.index(c)]: d for c, d in scorer.training_digests.items()},
        )
        for scorer, categories in zip(scorers.scorers, scorers.categories_by_scorer, strict=True)
    )


def compute_score_fingerprint(scorer: Scorer) -> str:
    """Return the scorer's fingerprint without `by`, which does not affect the score of a row."""
    return (scorer if scorer.by == "document" else scorer.replace(by="document")).fingerprint


def _get_arguments(scorer: Scorer) -> dict[str, object] | None:
    arguments = {
        name: str(value) if isinstance(value, Path) else value
        for name, value in vars(scorer.settings).items()
        if name != "by"
    }
    name = find_builtin_name(scorer)
    if name and scorer.whole_lexicon.fingerprint == LEXICONS[name]().fingerprint:
        arguments["lexicon"] = name
    if isinstance(reference := arguments["reference"], ReferenceFile):
        arguments["reference"] = str(reference.path)
    values = (arguments[name] for name in ("lexicon", "model", "reference"))
    return arguments if all(isinstance(value, str | None) for value in values) else None


@dataclass(frozen=True)
class OutputLayout:
    """The column names of a scored table: the input's, `word_count`, then the scores.

    An input column and a category of the same name become `NAME_input` and `NAME_score`.
    """

    input_names: dict[str, str]
    score_names: tuple[str, ...]

    @classmethod
    def build(cls, columns: Sequence[str], categories: Sequence[str]) -> OutputLayout:
        """Return the layout for these input columns and categories."""
        new_columns = pl.DataFrame(schema=dict.fromkeys([WORD_COUNT, *categories], pl.Null))
        names = append_columns(pl.DataFrame(schema=dict.fromkeys(columns, pl.Null)), new_columns)
        input_names = dict(zip(columns, names.columns, strict=False))
        used_names, score_names = set(names.columns), []
        for category in categories:
            name = category
            while category in input_names and name in used_names:
                name += "_score"
            used_names.add(name)
            score_names.append(name)
        return cls(input_names, tuple(score_names))

    def warn_of_collisions(self) -> None:
        """Emit a warning if an input column has the name of a category."""
        renamed = [old for old, new in self.input_names.items() if old != new and old != WORD_COUNT]
        if renamed:
            emit_warning(
                f"Input columns have the names of categories: {format_names(renamed)}. They are "
                f"written with suffixes, as {self.input_names[renamed[0]]!r} (the input) and "
                f"'{renamed[0]}_score' (the score)."
            )

    def build_frame(self, rows: pl.DataFrame, arrays: ScoreArrays) -> pl.DataFrame:
        """Return the output rows for input `rows` and their scores."""
        inputs = [rows[old].alias(new) for old, new in self.input_names.items()]
        word_counts, *scores = arrays.to_frame(self.score_names)
        if TEXT_COUNT in self.input_names:  # a group without texts has 0 words
            word_counts = word_counts.fill_null(0)
        return pl.DataFrame([*inputs, word_counts, *scores])

    def convert_roles(self, roles: ColumnRoles) -> ColumnRoles:
        """Return the roles of the output's columns."""
        renamed = roles.rename(self.input_names)
        return replace(renamed, word_count=WORD_COUNT, scores=self.score_names)


@dataclass(frozen=True)
class ScoreMetadata:
    """The scorers, column roles and read report of a scored table."""

    records: tuple[ScorerRecord, ...]
    roles: ColumnRoles
    report: ReadReport | None = None

    def to_parquet_metadata(self) -> dict[str, str]:
        """Return the key-value metadata of a Parquet file."""
        if report := self.report:
            # Directory names, and the file names of a collection, can identify people.
            files = report.files if len(report.files) <= _MAX_RECORDED_FILES else ()
            report = replace(report, files=tuple(replace(f, name=Path(f.name).name) for f in files))
        content = {"format": FORMAT_VERSION, **asdict(replace(self, report=report))}
        return {METADATA_KEY: json.dumps(content, default=int)}

    @classmethod
    def parse(cls, text: str, name: str) -> ScoreMetadata:
        """Parse the metadata of the Parquet file `name`."""
        try:
            content = json.loads(text)
            if content["format"] > FORMAT_VERSION:
                raise StorageError(f"{name} was saved by a newer lexprism. Upgrade to open it.")
            records = tuple(
                ScorerRecord(
                    **{**r, "categories": tuple(r["categories"]), "scale": ScoreScale(**r["scale"])}
                )
                for r in content["records"]
            )
            if report := content["report"]:
                for file in report["files"]:
                    skipped = ({**rows, "rows": tuple(rows["rows"])} for rows in file["skipped"])
                    file["skipped"] = tuple(SkippedRows(**rows) for rows in skipped)
                    file["notes"] = tuple(file["notes"])
                files = tuple(FileReport(**file) for file in report["files"])
                tuples = {key: tuple(report[key]) for key in ("text_columns", "notes")}
                report = ReadReport(**{**report, **tuples, "files": files})
            return cls(records, ColumnRoles(**content["roles"]), report)
        except (ValueError, KeyError, TypeError) as error:
            raise StorageError(f"The lexprism metadata of {name} is damaged: {error!r}.") from error
