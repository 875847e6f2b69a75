"""The files of an analysis result."""

from fastapi import APIRouter, Response

from lexprism.errors import InputError
from lexprism.web.corpora import CorpusEntry
from lexprism.web.results import Result
from lexprism.web.routes.dependencies import CurrentWorkspace, build_download

router = APIRouter(prefix="/results")


@router.get("/{result_id}/{file_name}")
def get_result_file(
    workspace: CurrentWorkspace, result_id: str, file_name: str, corpus: str | None = None
) -> Response:
    """Return one of the `files` of a result."""
    entry = workspace.get_corpus(corpus)
    with workspace.jobs.lock:
        result = entry.results.get(result_id)
    return download_result_file(entry, result, file_name)


def download_result_file(entry: CorpusEntry, result: Result | None, file_name: str) -> Response:
    """Return the file `file_name` of `result`. Its extension selects the format."""
    if result is None:
        raise InputError("This result is not in memory. Run the analysis, then download it.")
    if (build := result.builders.get(file_name.partition(".")[0])) is None:
        raise InputError(f"This result has no file {file_name!r}.")
    return build_download(f"{entry.stem}-{file_name}", build)
