"""Saved workspaces: one corpus with its lexicons, scores, embeddings, labels and window state.

Format 1 is a directory of `storage.save_directory`, with these files:

- `workspace.json`: the settings, lexicons, labels and window state, and the checksums.
- `workspace.safetensors`: `row_numbers`, `word_counts`, `scores` and `embeddings.FIELD`.
- `corpus.parquet`: the rows, after filters.
- `scorer-N/`: the Nth lexicon's saved scorer, if it is a trained one.
"""

import json
import shutil
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl
from pydantic import BaseModel, ValidationError

from lexprism.corpus import ColumnRoles, Corpus, CorpusBatch
from lexprism.corpus.steps import PassState, Step
from lexprism.encoders import Embeddings
from lexprism.errors import InputError, LexprismError, emit_warning
from lexprism.lexicon import Lexicon
from lexprism.lexicon.builtin import LEXICONS
from lexprism.scoring import Scorer
from lexprism.scoring.batches import ScoreArrays
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_metadata import METADATA_KEY, ScoreMetadata, compute_score_fingerprint
from lexprism.storage import Arrays, load_directory, save_directory
from lexprism.tables import MemoryFile, Table
from lexprism.tables.table import Part
from lexprism.web.context import CorpusContext, get_input_name
from lexprism.web.corpora import CorpusEntry, ReadSettings, has_embeddings
from lexprism.web.labels import Labels
from lexprism.web.registry import Revision
from lexprism.web.selection import Selection, get_model_name
from lexprism.web.user_data import build_file_stem, create_private_directory
from lexprism.web.workspace import WindowState, Workspace

FORMAT_VERSION = 1
_KIND = "workspace"
_EMBEDDINGS_PREFIX = "embeddings."


class SavedWorkspace(BaseModel):
    """What the list of saved workspaces shows."""

    name: str
    saved_at: datetime
    corpus: str
    row_count: int
    byte_count: int = 0


class _SavedLexicon(BaseModel):
    name: str
    argument: str
    content: dict[str, object] | None
    is_trained: bool


class _Manifest(SavedWorkspace):
    corpus_id: str
    arguments: list[str]
    metadata_name: str | None
    read_settings: ReadSettings
    report: str
    roles: dict[str, object]
    descriptions: dict[str, str]
    lexicons: list[_SavedLexicon]
    model: str
    method: str
    score_metadata: str | None
    has_stored_scores: bool
    embedding_identity: str | None
    embedding_settings: tuple[str, str] | None
    labels: Labels
    window: WindowState


@dataclass(frozen=True, eq=False)
class _RestoreRowNumbers(Step):
    """Gives each row the number that it had in the input file."""

    row_numbers: pl.Series

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        return replace(batch, row_numbers=self.row_numbers.gather(batch.row_numbers - 1))


def list_workspaces(workspace: Workspace) -> list[SavedWorkspace]:
    """Return the saved workspaces, the most recent first."""
    summaries = []
    for path in (workspace.data_directory / "workspaces").glob(f"*/{_KIND}.json"):
        try:
            summary = SavedWorkspace.model_validate_json(path.read_bytes())
            summary.byte_count = sum(file.stat().st_size for file in path.parent.rglob("*"))
        except OSError, ValidationError:
            emit_warning(f"The saved workspace in {path.parent} is damaged.")
        else:
            summaries.append(summary)
    return sorted(summaries, key=lambda summary: summary.saved_at, reverse=True)


def delete_workspace(workspace: Workspace, name: str) -> None:
    """Delete the saved workspace `name` from disk."""
    shutil.rmtree(_find_directory(workspace, name))


def save_workspace(
    workspace: Workspace, context: CorpusContext, name: str, window: WindowState, overwrite: bool
) -> SavedWorkspace:
    """Save the corpus of `context` under `name`, readable only by the user."""
    entry, selection, corpus = context.entry, context.selection, context.entry.require_corpus()
    directory = _get_directory(workspace, name)
    if directory.exists() and not overwrite:
        raise InputError(f"A workspace named {name!r} exists. Choose another name, or replace it.")
    arrays: Arrays = {"row_numbers": corpus.row_numbers}
    scored = None
    if entry.stored is not None or entry.can_rescore(selection):
        scored = context.get_scores()
        arrays |= {"scores": scored.scores, "word_counts": corpus.word_counts}
        arrays |= {} if scored.arrays is None else {"word_counts": scored.arrays.word_counts}
    encoded = next((s for s in (scored, *entry.encodings[::-1]) if s and s.embedded_by), None)
    if encoded and encoded.arrays and encoded.arrays.embeddings is not None:
        fields = vars(encoded.arrays.embeddings)
        arrays |= {_EMBEDDINGS_PREFIX + field: values for field, values in fields.items()}
    embedded_by = encoded.embedded_by if encoded else None
    manifest = _Manifest(
        name=name,
        saved_at=datetime.now(UTC),
        corpus=entry.name,
        row_count=corpus.frame.height,
        corpus_id=entry.id,
        arguments=list(entry.arguments),
        metadata_name=get_input_name(entry.metadata) if entry.metadata else None,
        read_settings=entry.settings,
        report=entry.report,
        roles=asdict(replace(corpus.roles, scores=())),
        descriptions=corpus.table.descriptions,
        lexicons=list(map(_describe_lexicon, selection.revisions)),
        model=selection.model,
        method=selection.method,
        score_metadata=scored.metadata.to_parquet_metadata()[METADATA_KEY] if scored else None,
        has_stored_scores=entry.stored is not None,
        embedding_identity=embedded_by.embedding_identity if embedded_by else None,
        embedding_settings=(get_model_name(embedded_by), embedded_by.method)
        if embedded_by
        else None,
        labels=workspace.labels.load(entry.text_digest) if corpus.roles.text else {},
        window=window,
    )
    settings = manifest.model_dump(mode="json")
    create_private_directory(directory.parent)
    with save_directory(directory, _KIND, FORMAT_VERSION, settings, arrays) as temporary_path:
        corpus.frame.write_parquet(temporary_path / "corpus.parquet")
        for index, revision in enumerate(selection.revisions):
            if revision.scorer:
                revision.scorer.save(temporary_path / f"scorer-{index}")
    for path in (directory, *directory.rglob("*")):
        path.chmod(0o700 if path.is_dir() else 0o600)
    return manifest


def open_workspace(workspace: Workspace, name: str) -> tuple[CorpusContext, WindowState]:
    """Load the saved workspace `name`. The caller registers its corpus with `add_corpus`."""
    directory = _find_directory(workspace, name)
    content, arrays = load_directory(directory, _KIND, FORMAT_VERSION)
    manifest = _Manifest.model_validate(content)
    revisions = [
        _restore_lexicon(workspace, saved, directory / f"scorer-{index}")
        for index, saved in enumerate(manifest.lexicons)
    ]
    for model in filter(None, [manifest.model, *(manifest.embedding_settings or ())[:1]]):
        workspace.scorers.models.setdefault(model, f"The model of the workspace {name}.")
    selection = workspace.scorers.build_selection(revisions, manifest.model, manifest.method)
    entry = CorpusEntry(
        manifest.corpus,
        tuple(manifest.arguments),
        (),
        manifest.read_settings,
        MemoryFile(manifest.metadata_name, b"") if manifest.metadata_name else None,
        manifest.corpus_id,
    )
    entry.set_corpus(_restore_corpus(manifest, directory, arrays["row_numbers"].tolist()))
    entry.report = manifest.report
    if embedding_settings := manifest.embedding_settings:
        encoder_selection = workspace.scorers.build_selection(revisions, *embedding_settings)
        _restore_embeddings(entry, encoder_selection, manifest, arrays)
    if manifest.score_metadata:
        _restore_scores(entry, selection, manifest, arrays)
    if manifest.labels:
        workspace.labels.add_missing(entry.text_digest, manifest.labels)
    return CorpusContext(entry, selection, workspace.jobs), manifest.window


def _get_directory(workspace: Workspace, name: str) -> Path:
    return workspace.data_directory / "workspaces" / build_file_stem(name)


def _find_directory(workspace: Workspace, name: str) -> Path:
    if not (directory := _get_directory(workspace, name)).is_dir():
        raise InputError(f"There is no saved workspace {name!r}.")
    return directory


def _describe_lexicon(revision: Revision) -> _SavedLexicon:
    has_content = revision.id not in LEXICONS and not revision.scorer
    return _SavedLexicon(
        name=revision.name,
        argument=revision.argument,
        content=json.loads(json.dumps(revision.load().to_dict())) if has_content else None,
        is_trained=revision.scorer is not None,
    )


def _restore_lexicon(workspace: Workspace, saved: _SavedLexicon, directory: Path) -> Revision:
    """A lexicon that has been edited since it was saved is opened as a separate one."""
    if saved.is_trained:
        return workspace.lexicons.add_trained(Scorer.load(directory), saved.name)
    if saved.content is None:
        return workspace.lexicons.get_revision(saved.name)
    is_draft = Path(saved.argument).parent.name == workspace.lexicons.directory.name
    argument = f"{saved.name}.yaml" if is_draft else saved.argument  # the name of its download
    return workspace.lexicons.add_file(Lexicon.from_dict(saved.content), argument)


def _restore_corpus(manifest: _Manifest, directory: Path, row_numbers: list[int]) -> Corpus:
    frame = pl.read_parquet(directory / "corpus.parquet", glob=False)
    part = replace(Part.whole(manifest.corpus, frame), descriptions=manifest.descriptions)
    roles = ColumnRoles(**manifest.roles)  # type: ignore[arg-type]
    settings = manifest.read_settings
    return Corpus(
        Table((part,), frame.schema, ()),
        roles,
        (roles.text,) if roles.text else (),
        (_RestoreRowNumbers(pl.Series(row_numbers)),),
        ids=settings.ids,
        check_language=settings.check_language,
    )


def _restore_embeddings(
    entry: CorpusEntry, selection: Selection, manifest: _Manifest, arrays: Arrays
) -> None:
    scorer = selection.scorers.embedding_scorer
    try:
        if scorer is None or scorer.embedding_identity != manifest.embedding_identity:
            return
    except LexprismError as error:
        emit_warning(f"The saved embeddings are not used: {error}")
        return
    fields = {
        name.removeprefix(_EMBEDDINGS_PREFIX): values
        for name, values in arrays.items()
        if name.startswith(_EMBEDDINGS_PREFIX)
    }
    corpus = entry.require_corpus()
    no_scores = np.empty((corpus.frame.height, 0), np.float32)
    score_arrays = ScoreArrays(corpus.word_counts, no_scores, Embeddings(**fields))
    entry.encodings = [ScoredCorpus(corpus, arrays=score_arrays, embedded_by=scorer)]


def _restore_scores(
    entry: CorpusEntry, selection: Selection, manifest: _Manifest, arrays: Arrays
) -> None:
    """Scores that this version's scorers would not reproduce are opened as stored scores."""
    metadata = ScoreMetadata.parse(manifest.score_metadata or "", manifest.name)
    score_arrays = ScoreArrays(arrays["word_counts"], arrays["scores"])
    scored = ScoredCorpus(
        entry.require_corpus(), None, score_arrays, metadata.records, metadata.report
    )
    try:
        fingerprints = list(map(compute_score_fingerprint, selection.scorers.scorers))
    except LexprismError:
        fingerprints = []
    if manifest.has_stored_scores or fingerprints != [r.fingerprint for r in metadata.records]:
        entry.stored = scored
        return
    scored = replace(scored, scorer_set=selection.scorers, stored_records=())
    scorer = selection.scorers.embedding_scorer
    for encoded in entry.encodings:
        if scorer and encoded.arrays and has_embeddings(encoded, scorer):
            score_arrays = replace(score_arrays, embeddings=encoded.arrays.embeddings)
            scored = replace(scored, arrays=score_arrays, embedded_by=scorer)
    entry.store_scores(selection, scored)
