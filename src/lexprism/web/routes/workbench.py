"""Term suggestions and the lexicon audit."""

from fastapi import APIRouter
from pydantic import BaseModel

from lexprism.analysis.workbench.audit import audit
from lexprism.analysis.workbench.audit_results import CategoryAudit
from lexprism.analysis.workbench.expansion import Suggestion, expand
from lexprism.web.corpora import CorpusEntry
from lexprism.web.jobs import JobResponse
from lexprism.web.results import format_command
from lexprism.web.routes.dependencies import CurrentSelection, CurrentWorkspace, RequestBody

router = APIRouter(prefix="/lexicon")

_SUGGESTION_COUNT = 30


class SuggestRequest(RequestBody):
    category: str
    corpus: bool = False


class AuditRequest(RequestBody):
    category: str | None = None
    corpus: bool = False
    senses: bool = False


class SuggestResponse(BaseModel, extra="allow"):
    """The fields of `Expansion`, and the lexicon revision that it is for."""

    revision: str
    suggestions: list[Suggestion]


class AuditResponse(BaseModel, extra="allow"):
    """The fields of `Audit`, and the lexicon revision that it is for."""

    revision: str
    command: str
    lexicon: str
    categories: list[CategoryAudit]
    coverage: float | None
    notes: list[str]


@router.post("/suggest")
def suggest_terms(
    workspace: CurrentWorkspace,
    selection: CurrentSelection,
    request: SuggestRequest,
    corpus: str | None = None,
) -> JobResponse[SuggestResponse]:
    """Start a job that suggests terms for a category, from general English or from the corpus."""
    revision, scorer = selection.revisions[0], selection.scorer
    category = revision.load()[request.category]
    entry = workspace.get_corpus(corpus) if request.corpus else None

    def compute_suggestions() -> SuggestResponse:
        expansion = expand(
            category,
            corpus=entry.require_corpus() if entry else None,
            top=_SUGGESTION_COUNT,
            model=selection.model,
            precision=scorer.precision,
        )
        return SuggestResponse.model_validate(expansion.to_dict() | {"revision": revision.id})

    job = workspace.jobs.start("suggest", compute_suggestions, corpus_id=_get_id(entry))
    return job.build_response()


@router.post("/audit")
def audit_lexicon(
    workspace: CurrentWorkspace,
    selection: CurrentSelection,
    request: AuditRequest,
    corpus: str | None = None,
) -> JobResponse[AuditResponse]:
    """Start a job that audits one category, or all."""
    revision = selection.revisions[0]
    context = workspace.get_context(corpus, selection) if request.corpus else None
    entry = context.entry if context else None
    command = format_command(
        ["lexicon", "audit", revision.argument],
        {
            "corpus": entry.arguments if entry else None,
            **(context.get_reading_arguments() if context else {}),
            "categories": request.category,
            "no_senses": request.corpus and not request.senses,
            "model": selection.model_argument,
            "glossary": workspace.glossary_argument,
        },
    )

    def compute_audit() -> AuditResponse:
        result = audit(
            revision.load(),
            entry.require_corpus() if entry else None,
            categories=None if request.category is None else [request.category],
            senses=request.senses,
            glossary=workspace.glossary,
            model=selection.model,
            precision=selection.scorer.precision,
        )
        return AuditResponse.model_validate(
            result.to_dict() | {"revision": revision.id, "command": command}
        )

    return workspace.jobs.start("audit", compute_audit, corpus_id=_get_id(entry)).build_response()


def _get_id(entry: CorpusEntry | None) -> str | None:
    return entry.id if entry else None
