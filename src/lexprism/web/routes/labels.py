"""Labelling a random sample of texts, and validating and training a category on the labels."""

from itertools import islice
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from lexprism.analysis.constructs.sampling import Sample, sample
from lexprism.analysis.constructs.training import Training, train
from lexprism.analysis.constructs.validation import validate
from lexprism.errors import InputError, collect_warnings
from lexprism.tables import serialize_table
from lexprism.web.context import CorpusContext
from lexprism.web.corpora import CorpusEntry
from lexprism.web.jobs import JobResponse
from lexprism.web.results import format_command
from lexprism.web.routes.dependencies import (
    CurrentContext,
    CurrentWorkspace,
    RequestBody,
    TableFormat,
    build_download,
)
from lexprism.web.routes.lexicon import EditResponse
from lexprism.web.routes.scores import Excerpt, build_excerpt
from lexprism.web.workspace import Workspace

router = APIRouter(prefix="/labels")

_QUEUE_LENGTH = 20
_PLACEHOLDER = "lexprism_label"
_sample_orders = WeakKeyDictionary[CorpusEntry, tuple[int, ...]]()


class LabelRequest(RequestBody):
    """`row` is the position in the corpus, from 1. A `label` of null removes the row's label."""

    category: str
    row: Annotated[int, Field(ge=1)]
    label: Literal[0, 1] | None


class TrainRequest(RequestBody):
    """`cluster` is the column of writers; by default, it is detected."""

    cluster: str | None = None


class AgreementRequest(TrainRequest):
    category: str


class SampledText(BaseModel):
    row: int
    text: str


class LabelsResponse(BaseModel):
    """`queue` has the next unlabelled texts, and `counts` each category's number of labels."""

    category: str
    label_count: int
    positive_count: int
    last_row: int | None
    queue: list[SampledText]
    counts: dict[str, int]


class Estimate(BaseModel):
    """An AUC with its 95% interval."""

    value: float | None
    low: float | None
    high: float | None


class AgreementResponse(BaseModel):
    """`trained` is cross-validated. If it is null, `training_note` gives the reason."""

    label_count: int
    current: Estimate
    trained: Estimate | None = None
    training_note: str | None = None
    disagreements: list[Excerpt]
    command: str


@router.get("")
def get_labels(
    workspace: CurrentWorkspace,
    category: str,
    skip: Annotated[list[int], Query(default_factory=list)],
    corpus: str | None = None,
) -> LabelsResponse:
    """Return a category's label counts, and the next sampled texts except the rows `skip`."""
    entry = workspace.get_corpus(corpus)
    all_labels = workspace.labels.load(entry.text_digest)
    labels, texts = all_labels.get(category, {}), entry.require_corpus().texts
    if entry not in _sample_orders:
        _sample_orders[entry] = _draw_sample(entry, None, independent=True).indices
    excluded = {*labels, *(row - 1 for row in skip)}
    indices = islice((i for i in _sample_orders[entry] if i not in excluded), _QUEUE_LENGTH)
    return LabelsResponse(
        category=category,
        label_count=len(labels),
        positive_count=sum(labels.values()),
        last_row=next(reversed(labels)) + 1 if labels else None,
        queue=[SampledText(row=index + 1, text=texts[index] or "") for index in indices],
        counts={name: len(values) for name, values in all_labels.items()},
    )


@router.put("", status_code=204)
def set_label(
    workspace: CurrentWorkspace, request: LabelRequest, corpus: str | None = None
) -> None:
    """Store one label."""
    entry = workspace.get_corpus(corpus)
    if request.row > (row_count := entry.require_corpus().frame.height):
        raise InputError(f"There is no row {request.row}. The corpus has {row_count:,}.")
    workspace.labels.set_label(entry.text_digest, request.category, request.row - 1, request.label)


@router.post("/agreement")
def measure_agreement(
    workspace: CurrentWorkspace, context: CurrentContext, request: AgreementRequest
) -> JobResponse[AgreementResponse]:
    """Start a job for a category's agreement with its labels, as it is and after training."""
    labels = _load_labels(workspace, context, request.category)
    arguments = context.selection.get_arguments(max_lexicons=1)

    def compute_agreement() -> AgreementResponse:
        validation = validate(context.get_scores(), labels=labels, cluster=request.cluster)
        row = validation.rows[0]
        response = AgreementResponse(
            label_count=row.n,
            current=Estimate(value=row.value, low=row.low, high=row.high),
            disagreements=[
                build_excerpt(
                    context.entry, error.index, error.score, f"your label: {error.label:g}"
                )
                for error in validation.errors[:4]
            ],
            command=format_command(
                ["lexicon", "validate", f"{context.entry.stem}-labels.csv"],
                arguments | {"method": context.selection.method},
            ),
        )
        try:
            after = _train(context, labels, request.cluster).rows[0]
            response.trained = Estimate(
                value=after.after, low=after.after_low, high=after.after_high
            )
        except InputError as error:
            response.training_note = str(error).partition(". ")[0].rstrip(".") + "."
        return response

    job = workspace.jobs.start("agreement", compute_agreement, corpus_id=context.entry.id)
    return job.build_response()


@router.post("/train")
def train_lexicon(
    workspace: CurrentWorkspace, context: CurrentContext, request: TrainRequest
) -> JobResponse[EditResponse]:
    """Start a job that trains every category with enough labels, as a new lexicon."""
    labels = _load_labels(workspace, context)

    def register_scorer() -> EditResponse:
        training = _train(context, labels, request.cluster)
        name = f"{context.selection.revisions[0].name} (trained)"
        revision = workspace.lexicons.add_trained(training.scorer, name)
        change = f"train {', '.join(row.category for row in training.rows)}"
        return EditResponse(name=revision.name, revision=revision.id, change=change)

    return workspace.jobs.start(
        "train", register_scorer, corpus_id=context.entry.id
    ).build_response()


@router.get("/labels.{suffix}")
def download_labels(
    workspace: CurrentWorkspace,
    suffix: TableFormat,
    corpus: str | None = None,
    cluster: str | None = None,
) -> Response:
    """Return the labelled texts as a sheet for `lexicon validate`, `train` or `compare`."""
    entry = workspace.get_corpus(corpus)
    if not (labels := workspace.labels.load(entry.text_digest)):
        raise InputError(f"{entry.name} has no labels.")
    with collect_warnings():
        drawn = _draw_sample(entry, cluster, independent=False)
    sheet, indices = (
        drawn.sheet.drop(_PLACEHOLDER, "sampling_probability"),
        pl.Series(drawn.indices),
    )
    columns = [
        indices.replace_strict(values, default=None, return_dtype=pl.Int8).alias(category)
        for category, values in labels.items()
    ]
    is_labelled = indices.is_in([index for values in labels.values() for index in values])
    sheet = sheet.with_columns(columns).filter(is_labelled)
    return build_download(
        f"{entry.stem}-labels.{suffix}", lambda name: serialize_table(sheet, name)
    )


def _draw_sample(entry: CorpusEntry, cluster: str | None, *, independent: bool) -> Sample:
    """Return all texts in a fixed random order, so that the labelled ones are a random sample."""
    corpus = entry.require_corpus()
    size = int(corpus.has_text.sum())
    return sample(corpus, size, categories=_PLACEHOLDER, cluster=cluster, independent=independent)


def _load_labels(
    workspace: Workspace, context: CorpusContext, category: str | None = None
) -> dict[str, dict[int, float]]:
    """Return the labels of `category`, or of all categories of the first lexicon."""
    names = [category] if category else context.selection.scorer.categories
    stored = workspace.labels.load(context.entry.text_digest)
    labels = {n: {i: float(v) for i, v in stored[n].items()} for n in names if n in stored}
    if not labels:
        raise InputError("There are no labels. Label some texts first.")
    return labels


def _train(
    context: CorpusContext, labels: dict[str, dict[int, float]], cluster: str | None
) -> Training:
    if context.selection.revisions[0].scorer:
        raise InputError("This lexicon is already trained, so select its source to train again.")
    return train(context.get_scores(), context.selection.scorer, labels=labels, cluster=cluster)
