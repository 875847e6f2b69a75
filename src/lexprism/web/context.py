"""A corpus under a selection: its scores, their provenance, and the analyses that run on them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from lexprism.errors import InputError, collect_warnings
from lexprism.scoring.methods import get_method_class
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.storage import compute_fingerprint
from lexprism.tables import MemoryDirectory, MemoryFile
from lexprism.tables.reading import Input
from lexprism.web.corpora import CorpusEntry
from lexprism.web.jobs import Job, JobRunner
from lexprism.web.results import ArgumentValue, Provenance, Result, ResultResponse, format_command
from lexprism.web.selection import Selection, get_model_name


@dataclass(frozen=True, eq=False)
class CorpusContext:
    """The corpus and the selection that one request names."""

    entry: CorpusEntry
    selection: Selection
    jobs: JobRunner

    @property
    def scores_id(self) -> str:
        """The id of the scores, which changes with every input to them."""
        return self.entry.get_scores_id(self.selection)

    def get_scores(self, *, encode: bool = False) -> ScoredCorpus:
        """Return the scores, computing them if that needs no encoder pass or `encode` is true."""
        entry, selection = self.entry, self.selection
        with self.jobs.lock:
            scored, can_rescore = entry.get_cached_scores(selection), entry.can_rescore(selection)
        if scored is not None:
            return scored
        if not (encode or can_rescore):
            raise InputError(f"{entry.name} has not been scored with these settings. Score it.")
        with collect_warnings():  # they are recorded in `scored.notes`
            scored = entry.compute_scores(selection)
        with self.jobs.lock:
            entry.store_scores(selection, scored)
        return scored

    def build_provenance(
        self, words: Sequence[str], *, scoring: bool = True, **options: ArgumentValue
    ) -> Provenance:
        """Return the provenance of the command `words` with `options`.

        Args:
            words: The command and the positional arguments that precede the input.
            scoring: Whether the command takes the scoring options.
            **options: The command's own options.
        """
        entry, selection = self.entry, self.selection
        is_scored = scoring and entry.stored is None
        scorer, revisions = selection.scorer, selection.revisions if is_scored else ()
        arguments = {
            **self.get_reading_arguments(),
            **(selection.get_arguments() if is_scored else {}),
            **options,
        }
        return Provenance(
            scores_id=self.scores_id,
            corpus_id=entry.id,
            corpus=entry.name,
            text_columns=entry.settings.text_column or list(entry.require_corpus().text_columns),
            lexicons=[revision.name for revision in revisions],
            revisions=[revision.id for revision in revisions],
            model=get_model_name(scorer)
            if is_scored and get_method_class(scorer.method).uses_model
            else None,
            method=scorer.method if is_scored else None,
            command=format_command([*words, *entry.arguments], arguments),
        )

    def get_reading_arguments(self) -> dict[str, ArgumentValue]:
        """Return the command-line options that read the corpus."""
        settings, metadata = self.entry.settings, self.entry.metadata
        return {
            **settings.model_dump(exclude={"check_language", "stored_scores"}),
            "no_language_check": not settings.check_language,
            "metadata": metadata and get_input_name(metadata),
        }

    def start_analysis(
        self, kind: str, request: BaseModel | Mapping[str, object], compute: Callable[[str], Result]
    ) -> Job[Any]:
        """Start `compute(result_id)`, unless the same request on these scores has a result."""
        entry = self.entry
        result_id = compute_fingerprint(kind, self.scores_id, dict(request))
        with self.jobs.lock:
            result = entry.results.get(result_id)

        def compute_response() -> ResultResponse:
            nonlocal result
            if result is None:
                with collect_warnings() as notes:
                    result = compute(result_id)
                result.response.notes = notes
            return result.response

        def store_result(_: ResultResponse) -> None:
            assert result is not None
            entry.results[result_id] = entry.latest_results[kind] = result

        return self.jobs.start(
            kind, compute_response, commit=store_result, key=result_id, corpus_id=entry.id
        )


def get_input_name(source: Input) -> str:
    """Return the name by which a command refers to `source`."""
    return source.name if isinstance(source, MemoryFile | MemoryDirectory) else os.fspath(source)
