"""Summaries of a corpus that need no outcome: descriptives and topics."""

from fastapi import APIRouter
from pydantic import BaseModel

from lexprism.analysis.constructs.discovery import Discovery, discover
from lexprism.analysis.describing.description import describe
from lexprism.errors import InputError
from lexprism.views.report import render_description
from lexprism.web.jobs import JobResponse
from lexprism.web.results import FileBuilder, Result, ResultResponse, remove_option_advice
from lexprism.web.routes.dependencies import CurrentContext, RequestBody
from lexprism.web.routes.lexicon import CurrentEditor, EditResponse
from lexprism.web.routes.scores import Excerpt, build_excerpt

router = APIRouter()

_DESCRIPTION_FILES = (
    *("report.html", "descriptives.csv", "descriptives.xlsx", "apa.docx", "apa.tex"),
    *("correlations.svg", "correlations.png", "data-figure.svg", "data-figure.png"),
)


class DescribeRequest(RequestBody):
    group_by: str | None = None
    cluster: str | None = None


class DiscoverRequest(RequestBody):
    count: int | None = None


class TopicsLexiconRequest(RequestBody):
    result: str


class DescriptionResponse(ResultResponse):
    html: str


class TopicSummary(BaseModel):
    name: str
    share: float
    terms: list[str]
    excerpts: list[Excerpt]


class TopicsResponse(ResultResponse):
    topics: list[TopicSummary]


@router.post("/findings/describe")
def describe_scores(
    context: CurrentContext, request: DescribeRequest
) -> JobResponse[DescriptionResponse]:
    """Start a job for each category's mean, prevalence, reliability and correlations."""
    options = request.model_dump()

    def compute_description(result_id: str) -> Result:
        description = describe(context.get_scores(), **options)
        response = DescriptionResponse(
            id=result_id,
            provenance=context.build_provenance(["describe"], **options, output="report.html"),
            files=list(_DESCRIPTION_FILES),
            html=render_description(
                description.to_dict() | {"notes": remove_option_advice(description.notes)}
            ),
        )
        builders: dict[str, FileBuilder] = {
            **dict.fromkeys(
                ("report", "descriptives", "apa", "correlations"), description.to_bytes
            ),
            "data-figure": lambda name: description.to_bytes(name, figure="data"),
        }
        return Result(response, description, builders)

    return context.start_analysis("describe", request, compute_description).build_response()


@router.post("/findings/discover")
def discover_topics(
    context: CurrentContext, request: DiscoverRequest
) -> JobResponse[TopicsResponse]:
    """Start a job that clusters the texts into topics."""

    def compute_topics(result_id: str) -> Result:
        discovery = discover(context.get_scores(), request.count, scorer=context.selection.scorer)
        topics = [
            TopicSummary(
                name=topic.name,
                share=topic.share,
                terms=list(topic.terms),
                excerpts=[build_excerpt(context.entry, index) for index in topic.indices],
            )
            for topic in discovery.topics
        ]
        provenance = context.build_provenance(
            ["lexicon", "discover"],
            scoring=False,
            count=request.count,
            model=context.selection.model_argument,
            output="topics.yaml",
        )
        provenance.model = context.selection.model
        response = TopicsResponse(
            id=result_id, provenance=provenance, files=["topics.yaml"], topics=topics
        )
        return Result(response, discovery, {"topics": discovery.lexicon.to_bytes})

    return context.start_analysis("discover", request, compute_topics).build_response()


@router.post("/lexicon/from-topics")
def create_topics_lexicon(
    context: CurrentContext, editor: CurrentEditor, request: TopicsLexiconRequest
) -> EditResponse:
    """Store the topics of a result as a new lexicon."""
    with context.jobs.lock:
        result = context.entry.results.get(request.result)
    if result is None or not isinstance(result.value, Discovery):
        raise InputError("These topics are not in memory. Find the topics again.")
    return editor.respond(editor.workspace.lexicons.add_draft(result.value.lexicon))
