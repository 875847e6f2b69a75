"""An open corpus: its files, how they are read, and everything computed from it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import PurePath
from typing import Annotated, Literal, cast

import polars as pl
from cachetools import LRUCache
from pydantic import BaseModel, ConfigDict, Field

from lexprism.corpus import Corpus, CorpusOptions, InputFiles, open_corpus
from lexprism.errors import InputError, LexprismError, collect_warnings
from lexprism.scoring import Scorer
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import get_corpus, open_data, score_corpus
from lexprism.storage import compute_fingerprint
from lexprism.tables import AmbiguousInputError, Table
from lexprism.tables.options import Layout
from lexprism.tables.reading import Input
from lexprism.web.jobs import Ambiguity
from lexprism.web.results import Result
from lexprism.web.selection import Selection, get_model_name

_MAX_CACHED_SCORES = 3
_MAX_CACHED_RESULTS = 12
_FILTER_OPTIONS = {"where", "min_words"}


class ReadSettings(BaseModel):
    """`CorpusOptions`, and whether a scored table's own scores are used."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    text_column: list[str] = []
    where: list[str] = []
    min_words: Annotated[int, Field(ge=0)] | None = None
    ids: Literal["exact", "merge"] | None = None
    encoding: str | None = None
    header_row: int | None = None
    no_header: bool = False
    sheet: str | None = None
    separator: str | None = None
    missing: list[str] = []
    layout: Layout | None = None
    check_language: bool = True
    stored_scores: bool = True

    def to_options(self, exclude: Sequence[str] = ()) -> CorpusOptions:
        """Return the values that differ from their defaults, as keyword arguments."""
        options = self.model_dump(exclude_defaults=True, exclude={"stored_scores", *exclude})
        return cast("CorpusOptions", options)


@dataclass(eq=False)
class CorpusEntry:
    """One reading of some files. Other settings give another entry, with another `id`.

    `corpus` is None if reading failed, and then `error` or `ambiguity` gives the reason.
    `inputs` is empty for a corpus from a saved workspace. `stored` holds a scored table's scores.
    """

    name: str
    arguments: tuple[str, ...]
    inputs: tuple[Input, ...]
    settings: ReadSettings
    metadata: Input | None = None
    id: str = field(default_factory=partial(secrets.token_hex, 8))
    corpus: Corpus | None = None
    stored: ScoredCorpus | None = None
    error: str | None = None
    ambiguity: Ambiguity | None = None
    report: str = ""
    input_columns: tuple[str, ...] = ()
    scores: LRUCache[str, ScoredCorpus] = field(
        default_factory=lambda: LRUCache(_MAX_CACHED_SCORES)
    )
    encodings: list[ScoredCorpus] = field(default_factory=list)
    """One scored corpus for each set of embeddings."""
    results: LRUCache[str, Result] = field(default_factory=lambda: LRUCache(_MAX_CACHED_RESULTS))
    latest_results: dict[str, Result] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        """The name without its extension, for the names of downloads."""
        return PurePath(self.name.removesuffix(".gz")).stem

    @cached_property
    def text_digest(self) -> str:
        """A digest of the texts as written, which identifies the corpus across launches."""
        corpus = self.require_corpus()
        return compute_fingerprint(corpus.frame[corpus.text_column].cast(pl.String).to_list())

    def require_corpus(self) -> Corpus:
        """Return the corpus, or raise the error that reading gave."""
        if self.corpus is None:
            raise InputError(self.error)
        return self.corpus

    def read(self) -> CorpusEntry:
        """Read `inputs` as the command line does, and return this entry."""
        options: CorpusOptions = {**self.settings.to_options(), "metadata": self.metadata}
        open_source = open_data if self.settings.stored_scores else open_corpus
        try:
            with collect_warnings() as notes:
                data = open_source(InputFiles(self.inputs), **options)
                if isinstance(data, ScoredCorpus):
                    self.stored, _ = data, data.scores
                else:
                    data = replace(data, table=_load_table(data.table))
                self.set_corpus(get_corpus(data), notes)
        except LexprismError as error:
            self.error, self.stored = str(error), None
            if isinstance(error, AmbiguousInputError):
                self.ambiguity = Ambiguity.from_error(error)
        return self

    def set_corpus(self, corpus: Corpus, notes: Sequence[str] = ()) -> None:
        """Load `corpus` into memory. `notes` are added to the read report."""
        if corpus.frame.is_empty():
            raise InputError(f"{self.name} has no rows to score. {corpus.report}")
        report = str(corpus.report)
        new_notes = [note for note in notes if note.partition(": ")[2] not in report]
        self.corpus, self.report = corpus, " ".join([report, *new_notes])
        self.input_columns = tuple(corpus.table.columns)

    def reread(self, settings: ReadSettings, metadata: Input | None) -> CorpusEntry:
        """Return the entry for other settings. Adding filters keeps the embeddings."""
        entry = CorpusEntry(self.name, self.arguments, self.inputs, settings, metadata)
        filters = settings.model_dump(include=_FILTER_OPTIONS)
        is_subset = (
            self.settings == settings.model_copy(update={"where": [], "min_words": None})
            and metadata is self.metadata
        )
        if self.corpus is None or not is_subset:
            if not self.inputs:
                raise InputError("A saved workspace has no input files to read again. Open them.")
            entry.read()
            if self._has_same_texts(entry):  # as after joining a table, or a new missing code
                corpus = entry.require_corpus()
                entry.encodings = [replace(old, corpus=corpus) for old in self.encodings]
            return entry
        entry.set_corpus(open_corpus(self.corpus, **filters))
        entry.encodings = [_filter_scores(scored, filters) for scored in self.encodings]
        entry.stored = None if self.stored is None else _filter_scores(self.stored, filters)
        return entry

    def _has_same_texts(self, other: CorpusEntry) -> bool:
        return (
            self.corpus is not None
            and other.corpus is not None
            and self.settings.check_language == other.settings.check_language
            and self.corpus.texts == other.corpus.texts
        )

    def get_scores_id(self, selection: Selection) -> str:
        """Return the id of this corpus's scores under `selection`."""
        return self.id if self.stored is not None else compute_fingerprint(self.id, selection.id)

    def get_cached_scores(self, selection: Selection) -> ScoredCorpus | None:
        """Return the scores under `selection`, if they are in memory."""
        return self.stored if self.stored is not None else self.scores.get(selection.id)

    def can_rescore(self, selection: Selection) -> bool:
        """Return whether the corpus has been scored, and `selection` needs no encoder pass."""
        scorers = [scorer for scorer in selection.scorers.scorers if scorer.uses_embeddings]
        if not scorers:
            return bool(self.scores or self.encodings)
        return any(all(has_embeddings(old, s) for s in scorers) for old in self.encodings)

    def compute_scores(self, selection: Selection) -> ScoredCorpus:
        """Score the corpus, from retained embeddings if there are any."""
        corpus, scorer = self.require_corpus(), selection.scorers.embedding_scorer
        if not corpus.has_text.any():
            raise InputError(f"The text column {corpus.text_column!r} is empty. Choose another.")
        usable = (old for old in self.encodings if scorer and has_embeddings(old, scorer))
        return score_corpus(next(usable, corpus), selection.scorers, keep_embeddings=True)

    def store_scores(self, selection: Selection, scored: ScoredCorpus) -> None:
        """Cache `scored`, and retain its embeddings."""
        self.scores[selection.id] = scored
        if (scorer := scored.embedded_by) is not None:
            others = [old for old in self.encodings if not has_embeddings(old, scorer)]
            self.encodings = [*others, scored]


def has_embeddings(scored: ScoredCorpus, scorer: Scorer) -> bool:
    """Return whether `scorer` can use the embeddings of `scored`, under any name of its model."""
    keys = [
        (get_model_name(item), item.precision, item.method) if item else None
        for item in (scored.embedded_by, scorer)
    ]
    return keys[0] == keys[1]


def _filter_scores(scored: ScoredCorpus, filters: dict[str, object]) -> ScoredCorpus:
    filtered = open_data(scored, **cast("CorpusOptions", filters))
    return replace(cast("ScoredCorpus", filtered), source_report=None)


def _load_table(table: Table) -> Table:
    """Return `table` in memory, so that later passes do not parse its files again."""
    parts = (
        replace(part, frames=partial(list[pl.DataFrame], list(part.iter_frames())))
        for part in table.parts
    )
    return replace(table, parts=tuple(parts))
