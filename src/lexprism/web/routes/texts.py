"""One text: its highest scores, the evidence for them, and the sense of a word."""

from bisect import bisect_right
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lexprism.analysis.browsing import get_top_categories
from lexprism.errors import InputError
from lexprism.scoring import Scorer
from lexprism.scoring.explanation import Explanation
from lexprism.scoring.methods.embedding import MAX_EXPLAINED_CHARACTERS
from lexprism.scoring.scored_input import score_corpus
from lexprism.tables.limits import MAX_CHARACTERS
from lexprism.text.sentences import find_sentence_spans
from lexprism.views.highlight import render_evidence
from lexprism.web.jobs import JobResponse
from lexprism.web.results import format_command
from lexprism.web.routes.dependencies import CurrentSelection, CurrentWorkspace, RequestBody

router = APIRouter()

_MAX_COMMAND_TEXT_LENGTH = 500
_MAX_PART_LENGTH = 4000


class TextRequest(RequestBody):
    text: Annotated[str, Field(min_length=1, max_length=MAX_CHARACTERS)]


class ScoreTextRequest(TextRequest):
    top: Annotated[int, Field(ge=1, le=50)] = 10
    category: str | None = None


class ExplainRequest(TextRequest):
    """With `part` (from 0), only that part of a text that is too long to explain is used."""

    categories: list[str] | None = None
    html: bool = True
    part: Annotated[int, Field(ge=0)] | None = None


class SenseRequest(TextRequest):
    start: Annotated[int, Field(ge=0)]
    end: int


class TextScoresResponse(BaseModel):
    selection_id: str
    scores: list[tuple[str, float]]
    command: str


class ExplainResponse(BaseModel):
    """`evidence` holds each category's HTML, if it was requested.

    `sentence_scores` has each sentence's own score on the first category, if there are several.
    """

    selection_id: str
    explanation: Explanation
    part: int
    part_count: int
    sentence_scores: list[float | None]
    evidence: list[tuple[str, str]]


class AlternativeSense(BaseModel, extra="allow"):
    definition: str
    confidence: float


class SparseDimension(BaseModel, extra="allow"):
    weight: float
    words: list[str]


class SenseResponse(BaseModel, extra="allow"):
    """The fields of `lexprism.senses.Definition`, of which the page reads these."""

    word: str
    definition: str | None
    source: str | None
    sense: str | None
    confidence: float | None
    lemma: str | None
    pos: str | None
    alternatives: list[AlternativeSense]
    generated: str | None
    dimensions: list[SparseDimension]
    basis: str


@router.post("/score")
def score_text(
    workspace: CurrentWorkspace, selection: CurrentSelection, request: ScoreTextRequest
) -> JobResponse[TextScoresResponse]:
    """Start a job for the first lexicon's `top` scores with their ties, and that of `category`."""

    def compute_scores() -> TextScoresResponse:
        scored = score_corpus({"text": [request.text]}, selection.scorers, check_language=False)
        scores = get_top_categories(scored, 0, request.top, len(selection.scorer.categories))
        if request.category and scored.corpus.has_text[0]:
            scores[request.category] = float(scored.get_scores(request.category)[0])
        text = request.text if len(request.text) <= _MAX_COMMAND_TEXT_LENGTH else "TEXT"
        return TextScoresResponse(
            selection_id=selection.id,
            scores=list(scores.items()),
            command=format_command(["explain", text], selection.get_arguments(max_lexicons=1)),
        )

    return workspace.jobs.start("try", compute_scores).build_response()


@router.post("/explain")
def explain_text(
    workspace: CurrentWorkspace, selection: CurrentSelection, request: ExplainRequest
) -> JobResponse[ExplainResponse]:
    """Start a job for each word's contribution to `categories`, which share one lexicon."""

    def compute_explanation() -> ExplainResponse:
        matches = [selection.find_category(name) for name in request.categories or ()]
        scorer = matches[0][0] if matches else selection.scorer
        parts = [request.text]
        if request.part is not None and len(request.text) > MAX_EXPLAINED_CHARACTERS:
            parts = _divide_text(request.text)
        part = min(request.part or 0, len(parts) - 1)
        explanation = scorer.explain(parts[part], categories=[n for _, n in matches] or None)
        content = explanation.to_dict() if request.html else {"categories": []}
        return ExplainResponse(
            selection_id=selection.id,
            explanation=explanation,
            part=part,
            part_count=len(parts),
            sentence_scores=_score_sentences(scorer, explanation),
            evidence=[(c["name"], render_evidence(content, c)) for c in content["categories"]],
        )

    return workspace.jobs.start("explain", compute_explanation).build_response()


@router.post("/sense")
def define_word(
    workspace: CurrentWorkspace, selection: CurrentSelection, request: SenseRequest
) -> JobResponse[SenseResponse]:
    """Start a job for the sense of the code points from `start` to `end`."""
    text, start, end = request.text, request.start, request.end
    if not start < end <= len(text):
        raise InputError(f"The text has no characters {start} to {end}.")

    def compute_definition() -> SenseResponse:
        definer = workspace.get_definer(selection.model)
        definition = definer.define(text[start:end], text, start=start)
        return SenseResponse(**definition.to_dict(), basis=definition.basis)

    return workspace.jobs.start("sense", compute_definition).build_response()


def _divide_text(text: str) -> list[str]:
    """Divide `text` into parts of at most `_MAX_PART_LENGTH`, between sentences if possible."""
    sentence_starts = [start for start, _ in find_sentence_spans(text)]
    parts, start = [], 0
    while len(text) - start > _MAX_PART_LENGTH:
        limit = start + _MAX_PART_LENGTH
        boundaries = sentence_starts[: bisect_right(sentence_starts, limit)][-1:]
        candidates = (*boundaries, text.rfind(" ", start, limit), limit)
        end = next(offset for offset in candidates if offset > start)
        parts.append(text[start:end])
        start = end
    return [part for part in (*parts, text[start:]) if part.strip()]


def _score_sentences(scorer: Scorer, explanation: Explanation) -> list[float | None]:
    if len(explanation.sentence_spans) < 2 or not explanation.categories:
        return []
    sentences = [explanation.text[start:end] for start, end in explanation.sentence_spans]
    column = scorer.categories.index(explanation.categories[0].name)
    return scorer.score_batch(sentences)[1][:, column].tolist()  # type: ignore[no-any-return]
