"""The comparison of scores with an outcome, and a readable model of that outcome."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from markupsafe import Markup
from pydantic import BaseModel, Field

from lexprism.analysis.comparing.comparison import Comparison, compare
from lexprism.analysis.models.readable import ReadableModel
from lexprism.errors import InputError, collect_warnings
from lexprism.tables import serialize_table
from lexprism.views.model import render_model
from lexprism.views.report import render_comparison
from lexprism.web.context import CorpusContext
from lexprism.web.jobs import JobResponse
from lexprism.web.results import FileBuilder, Result, ResultResponse, remove_option_advice
from lexprism.web.routes.dependencies import CurrentContext, RequestBody, TableFormat
from lexprism.web.routes.results import download_result_file

router = APIRouter(prefix="/findings")

_COMPARISON_FILES = (
    *("effects.csv", "effects.xlsx", "apa.docx", "apa.tex"),
    *("effects-figure.svg", "effects-figure.png", "data-figure.svg", "data-figure.png"),
)


class CompareRequest(RequestBody):
    """The arguments of `compare`. `examples` is the number of texts quoted for each finding."""

    outcome: str | Annotated[list[str], Field(min_length=1)]
    kind: Literal["auto", "classes", "numbers"] = "auto"
    baseline: str | None = None
    covariates: list[str] = Field(default_factory=list)
    factors: list[str] = Field(default_factory=list)
    cluster: str | None = None
    independent: bool = False
    moderator: str | None = None
    adjust_length: bool = False
    alpha: float = 0.05
    examples: Annotated[int, Field(ge=0, le=10)] = 3


class FitRequest(RequestBody):
    """`comparison` is the id of a comparison; the default is the corpus's latest one."""

    comparison: str | None = None
    max_categories: int | None = None


class ComparisonResponse(ResultResponse):
    request: CompareRequest
    title: str
    summary: str
    html: str


class ModelResponse(ResultResponse, extra="allow"):
    """It also has the fields of `ReadableModel.to_dict()`."""

    comparison: str
    html: str


class FindingsResponse(BaseModel):
    """`current` means that the comparison is of the scores that the request names."""

    asked: CompareRequest | None = None
    current: bool = False
    comparison: str | None = None
    model: str | None = None


@router.post("/compare")
def compare_scores(
    context: CurrentContext, request: CompareRequest
) -> JobResponse[ComparisonResponse]:
    """Start a job that tests every category against the outcome."""
    arguments = request.model_dump(exclude={"examples"})

    def compute_comparison(result_id: str) -> Result:
        comparison = compare(context.get_scores(), **arguments)
        content = comparison.to_dict(request.examples)
        options = {
            **request.model_dump(
                exclude_defaults=True, exclude={"covariates", "factors", "examples"}
            ),
            "covariate": request.covariates,
            "factor": request.factors,
        }
        provenance = context.build_provenance(["compare"], **options, output="report.html")
        response = ComparisonResponse(
            id=result_id,
            provenance=provenance,
            files=[*_list_reports(request), *_COMPARISON_FILES],
            request=request,
            title=f"Language and {', '.join(d.outcome.name for d in comparison.designs)}",
            summary=comparison.summary,
            html=render_comparison(content | {"notes": remove_option_advice(content["notes"])}),
        )
        builders: dict[str, FileBuilder] = {
            **_create_report_builders(comparison, response, []),
            **dict.fromkeys(("effects", "apa", "effects-figure"), comparison.to_bytes),
            "data-figure": lambda name: comparison.to_bytes(name, figure="data"),
        }
        return Result(response, comparison, builders)

    return context.start_analysis("compare", request, compute_comparison).build_response()


@router.post("/fit")
def fit_model(context: CurrentContext, request: FitRequest) -> JobResponse[ModelResponse]:
    """Start a job that fits a model of a comparison's first outcome, with folds by its clusters."""
    with context.jobs.lock:
        results, latest = context.entry.results, context.entry.latest_results.get("compare")
        source = results.get(request.comparison) if request.comparison else latest
    if source is None or not isinstance(source.value, Comparison):
        raise InputError("There is no comparison to model. Compare an outcome first.")
    comparison, comparison_response = source.value, source.response
    assert isinstance(comparison_response, ComparisonResponse)
    if comparison_response.provenance.scores_id != context.scores_id:
        raise InputError("The scores have changed since the comparison. Compare again.")
    question, design, scored = comparison_response.request, comparison.design, comparison.scored
    # The model holds constant the comparison's input columns, but not its categories.
    covariates = [name for name in question.covariates if name in scored.corpus.columns]
    baseline = question.baseline if len(design.outcome.classes) == 2 else None
    kind = "classes" if design.outcome.classes else question.kind

    def compute_model(result_id: str) -> Result:
        with collect_warnings() as notices:
            model = ReadableModel.from_corpus(
                scored,
                design.outcome.name,
                kind=kind,
                baseline=baseline,
                group=design.cluster,
                independent=design.cluster is None,
                covariates=covariates,
                factors=question.factors,
                max_categories=request.max_categories,
            )
        notes = [note for note in notices if note not in comparison.notes]
        html = render_model(
            model.to_dict(), Markup(model._repr_html_()), remove_option_advice(notes)
        )
        provenance = context.build_provenance(
            ["fit"],
            target=design.outcome.name,
            kind=kind != "auto" and kind,
            baseline=baseline,
            group=design.cluster,
            independent=design.cluster is None,
            covariate=covariates,
            factor=question.factors,
            max_categories=request.max_categories,
            output="model",
        )
        response = ModelResponse.model_validate(
            dict(model.to_dict())
            | {
                "id": result_id,
                "provenance": provenance,
                "files": [*_list_reports(question), "weights.csv", "weights.xlsx"],
                "comparison": comparison_response.id,
                "html": html,
            }
        )
        builders = _create_report_builders(comparison, comparison_response, [html])
        builders["weights"] = lambda name: serialize_table(model.weights, name)
        return Result(response, model, builders)

    key = {"comparison": comparison_response.id, "max_categories": request.max_categories}
    return context.start_analysis("fit", key, compute_model).build_response()


@router.get("")
def get_findings(context: CurrentContext) -> FindingsResponse:
    """Return the corpus's latest comparison and its model, as HTML."""
    comparison, model = (result and result.response for result in _get_latest(context))
    if not isinstance(comparison, ComparisonResponse):
        return FindingsResponse()
    return FindingsResponse(
        asked=comparison.request,
        current=comparison.provenance.scores_id == context.scores_id,
        comparison=comparison.html,
        model=model.html if isinstance(model, ModelResponse) else None,
    )


@router.get("/report.html")
def download_report(context: CurrentContext, quotes: bool = False) -> Response:
    """Return the latest comparison and its model as one page, which quotes texts on request."""
    comparison, model = _get_latest(context)
    file_name = "report-with-quotes.html" if quotes else "report.html"
    return download_result_file(context.entry, model or comparison, file_name)


@router.get("/effects.{suffix}")
def download_effects(context: CurrentContext, suffix: TableFormat) -> Response:
    """Return the latest comparison's table, as `lexprism compare` writes it."""
    return download_result_file(context.entry, _get_latest(context)[0], f"effects.{suffix}")


@router.get("/weights.{suffix}")
def download_weights(context: CurrentContext, suffix: TableFormat) -> Response:
    """Return the weights of the latest comparison's model."""
    return download_result_file(context.entry, _get_latest(context)[1], f"weights.{suffix}")


def _get_latest(context: CorpusContext) -> tuple[Result | None, Result | None]:
    comparison, model = map(context.entry.latest_results.get, ("compare", "fit"))
    if comparison and model and isinstance(model.response, ModelResponse):
        return comparison, model if model.response.comparison == comparison.response.id else None
    return comparison, None


def _list_reports(request: CompareRequest) -> list[str]:
    return ["report.html", *(["report-with-quotes.html"] if request.examples else [])]


def _create_report_builders(
    comparison: Comparison, response: ComparisonResponse, model_views: list[Markup]
) -> dict[str, FileBuilder]:
    provenance = response.provenance
    source = Markup('<p class="lp-note">Computed from {} (text column: {}).{}</p>').format(
        provenance.corpus,
        ", ".join(provenance.text_columns) or "none",
        "" if model_views else " This report has no predictive model.",
    )
    appendix = [*model_views, source]
    return {
        "report": lambda _: comparison.report(0, appendix).encode(),
        "report-with-quotes": lambda _: comparison.report(
            response.request.examples, appendix
        ).encode(),
    }
