"""The uses of a word in a corpus, grouped by sense."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lexprism.tables import serialize_table
from lexprism.web.jobs import JobResponse
from lexprism.web.results import Result, ResultResponse
from lexprism.web.routes.dependencies import CurrentContext, CurrentWorkspace, RequestBody

router = APIRouter(prefix="/findings")

_MAX_USES_PER_SENSE = 50
_CONTEXT_WIDTH = 45


class ConcordanceRequest(RequestBody):
    word: Annotated[str, Field(min_length=1)]


class WordUse(BaseModel):
    """`row` is the row number in the input."""

    row: int
    left: str
    word: str
    right: str
    confidence: float | None


class SenseGroup(BaseModel):
    """`definition` is null for the uses that no sense fits. `examples` are the first uses."""

    definition: str | None
    uses: int
    share: float
    examples: list[WordUse]


class ConcordanceResponse(ResultResponse):
    senses: list[SenseGroup]


@router.post("/concordance")
def build_concordance(
    workspace: CurrentWorkspace, context: CurrentContext, request: ConcordanceRequest
) -> JobResponse[ConcordanceResponse]:
    """Start a job that finds every use of a word, and its sense."""
    from lexprism.senses.concordances import concordance

    selection, corpus = context.selection, context.entry.require_corpus()

    def compute_concordance(result_id: str) -> Result:
        definer = workspace.get_definer(selection.model)
        result = concordance(request.word, corpus, width=_CONTEXT_WIDTH, definer=definer)
        groups = result.uses.partition_by("sense", maintain_order=True)
        senses = [
            SenseGroup.model_validate(
                summary | {"examples": uses.head(_MAX_USES_PER_SENSE).to_dicts()}
            )
            for summary, uses in zip(result.senses.to_dicts(), groups, strict=False)
        ]
        provenance = context.build_provenance(
            ["concordance", request.word],
            scoring=False,
            model=selection.model_argument,
            glossary=workspace.glossary_argument,
            output="concordance.csv",
        )
        provenance.model = selection.model
        files = ["concordance.csv", "concordance.xlsx"]
        response = ConcordanceResponse(
            id=result_id, provenance=provenance, files=files, senses=senses
        )
        return Result(
            response, result, {"concordance": lambda name: serialize_table(result.uses, name)}
        )

    key = {"word": request.word, "model": selection.model}
    return context.start_analysis("concordance", key, compute_concordance).build_response()
