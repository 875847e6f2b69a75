"""Opening, creating, editing and downloading lexicons."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field, StringConstraints

from lexprism.errors import InputError, collect_warnings
from lexprism.lexicon import Lexicon
from lexprism.lexicon.category import Condition
from lexprism.scoring import Scorer
from lexprism.web import term_edits
from lexprism.web.registry import Revision
from lexprism.web.routes.dependencies import (
    CurrentSelection,
    CurrentWorkspace,
    RequestBody,
    Upload,
    build_download,
)
from lexprism.web.selection import Selection
from lexprism.web.workspace import Workspace

router = APIRouter(prefix="/lexicon")

type LexiconFormat = Literal["yaml", "json", "csv", "tsv", "xlsx", "dic", "dicx"]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class CategoryRequest(RequestBody):
    category: str


class NewCategoryRequest(CategoryRequest):
    terms: list[str] = Field(default_factory=list)
    description: str = ""
    sentences: list[str] = Field(default_factory=list)

    @property
    def definition(self) -> dict[str, object]:
        return self.model_dump(include={"terms", "description", "sentences"})


class NewLexiconRequest(NewCategoryRequest):
    name: Name


class RenameRequest(RequestBody):
    name: Name


class RemoveCategoryRequest(CategoryRequest):
    """With `check`, an edit that has side effects is not applied, and they are returned."""

    check: bool = False


class TermsRequest(CategoryRequest):
    terms: Annotated[list[str], Field(min_length=1)]


class AddTermsRequest(TermsRequest, RemoveCategoryRequest):
    """`keep_shadowed` also adds the terms to the categories whose wildcards they override."""

    weight: float | None = None
    keep_shadowed: bool = False


class ReviseCategoryRequest(CategoryRequest):
    name: str
    description: str
    sentences: list[str]
    counterexamples: list[str]


class EditResponse(BaseModel):
    """The lexicon after an edit. If there are `side_effects`, the edit was not applied."""

    name: str
    revision: str
    change: str = ""
    notices: list[str] = []
    side_effects: list[str] = []
    can_keep_shadowed: bool = False


class LexiconResponse(BaseModel):
    name: str
    revision: str
    description: str
    terms: int
    categories: list[tuple[str, int]]
    labels: dict[str, str]


class OppositePole(BaseModel):
    name: str
    terms: list[str]


class CategoryResponse(BaseModel):
    revision: str
    name: str
    label: str
    parent: str | None
    description: str
    terms: list[tuple[str, float]]
    conditions: dict[str, list[Condition]]
    sentences: list[str]
    counterexamples: list[str]
    opposite: OppositePole | None
    scored: bool


class Editor:
    """Applies edits to the lexicon that a request names, or else to the default one."""

    def __init__(
        self, workspace: CurrentWorkspace, selection: CurrentSelection, lexicon: str | None = None
    ) -> None:
        self.workspace: Workspace = workspace
        self.selection: Selection = selection
        self.revision = selection.revisions[0]
        self._is_default = lexicon is None

    def edit(self, change: Callable[[Lexicon], tuple[Lexicon, str]]) -> EditResponse:
        """Apply `change`, unless its result cannot be scored."""

        def apply_change(lexicon: Lexicon) -> tuple[Lexicon, str]:
            edited, description = change(lexicon)
            self.check_scorable(edited)
            return edited, description

        with collect_warnings() as notices:
            revision = self.workspace.lexicons.edit(self.revision.id, apply_change)
        return self.respond(revision, "" if revision is self.revision else revision.change, notices)

    def check_scorable(self, lexicon: Lexicon) -> None:
        """Raise an error if the selection's method cannot score `lexicon`."""
        with collect_warnings():  # the state reports them for as long as they apply
            _ = Scorer(lexicon, method=self.selection.method).categories

    def respond(
        self, revision: Revision, change: str = "", notices: Sequence[str] = ()
    ) -> EditResponse:
        """Return the response for `revision`, which becomes the default if none was named."""
        if self._is_default:
            self.workspace.default_lexicon = revision.name
        return EditResponse(
            name=revision.name, revision=revision.id, change=change, notices=list(notices)
        )


CurrentEditor = Annotated[Editor, Depends()]


@router.get("")
def get_lexicon(selection: CurrentSelection) -> LexiconResponse:
    """Return the lexicon's categories, each with its number of terms."""
    lexicon = (revision := selection.revisions[0]).load()
    return LexiconResponse(
        name=revision.name,
        revision=revision.id,
        description=lexicon.description,
        terms=len(lexicon.terms),
        categories=[(category.name, len(category.terms)) for category in lexicon],
        labels={category.name: category.label for category in lexicon if category.label},
    )


@router.get("/category")
def get_category(selection: CurrentSelection, name: str) -> CategoryResponse:
    """Return the definition of a category."""
    category = (revision := selection.revisions[0]).load()[name]
    opposite = category.opposite
    return CategoryResponse(
        revision=revision.id,
        name=category.name,
        label=category.label,
        parent=category.parent,
        description=category.description,
        terms=list(category.terms.items()),
        conditions={term: list(rules) for term, rules in category.conditions.items()},
        sentences=list(category.sentences),
        counterexamples=list(category.counterexamples),
        opposite=OppositePole(name=opposite.name, terms=list(opposite.terms)) if opposite else None,
        scored=category.name in selection.scorer.categories,
    )


@router.post("/file")
def open_lexicon(editor: CurrentEditor, file: Upload, encoding: str | None = None) -> EditResponse:
    """Read the request body as a dictionary file."""
    encoding = encoding or editor.workspace.read_settings.encoding
    with collect_warnings() as notices:
        lexicon = Lexicon.load(file, encoding=encoding)
    editor.check_scorable(lexicon)
    return editor.respond(editor.workspace.lexicons.add_file(lexicon, file.name), notices=notices)


@router.post("/new")
def create_lexicon(editor: CurrentEditor, request: NewLexiconRequest) -> EditResponse:
    """Create a lexicon with its first category."""
    with collect_warnings() as notices:
        lexicon = Lexicon({request.category: request.definition}, request.name)
    editor.check_scorable(lexicon)
    return editor.respond(editor.workspace.lexicons.add_draft(lexicon), notices=notices)


@router.post("/add-category")
def add_category(editor: CurrentEditor, request: NewCategoryRequest) -> EditResponse:
    """Add a category."""
    name, change = request.category, f"add the category {request.category}"
    return editor.edit(lambda lexicon: (lexicon.add_category(name, request.definition), change))


@router.post("/remove-category")
def remove_category(editor: CurrentEditor, request: RemoveCategoryRequest) -> EditResponse:
    """Remove a category."""
    name, change = request.category, f"remove the category {request.category}"
    if request.check and (effects := term_edits.describe_references(editor.revision.load(), name)):
        return editor.respond(editor.revision).model_copy(update={"side_effects": effects})
    return editor.edit(lambda lexicon: (lexicon.remove_category(name), change))


@router.post("/revise-category")
def revise_category(editor: CurrentEditor, request: ReviseCategoryRequest) -> EditResponse:
    """Set a category's name, description, example sentences and counterexamples."""

    def revise(lexicon: Lexicon) -> tuple[Lexicon, str]:
        fields = request.model_dump(exclude={"category", "name"})
        lexicon = lexicon.revise(request.category, **fields)
        if request.name == request.category:
            return lexicon, f"revise the definition of {request.category}"
        change = f"rename {request.category} to {request.name}"
        return lexicon.rename(request.category, request.name), change

    return editor.edit(revise)


@router.post("/add-terms")
def add_terms(editor: CurrentEditor, request: AddTermsRequest) -> EditResponse:
    """Add terms to a category. Existing terms get `weight` only if it is given."""
    original, category, terms = editor.revision.load(), request.category, request.terms
    if request.check:
        effects, shadowed = [], {}
        if request.weight == 0:
            effects = term_edits.describe_zero_weight(original, category, terms)
        elif editor.selection.scorer.scale.counts_words:
            shadowed = term_edits.find_shadowed_terms(original, category, terms)
            effects = term_edits.describe_shadowing(shadowed)
        if effects:
            update = {"side_effects": effects, "can_keep_shadowed": bool(shadowed)}
            return editor.respond(editor.revision).model_copy(update=update)
    options = request.weight, request.keep_shadowed
    return editor.edit(lambda lexicon: term_edits.add_terms(lexicon, category, terms, *options))


@router.post("/remove-terms")
def remove_terms(editor: CurrentEditor, request: TermsRequest) -> EditResponse:
    """Remove terms from a category."""
    category, terms = request.category, request.terms
    change = f"remove {term_edits.format_terms(terms)} from {category}"
    return editor.edit(lambda lexicon: (lexicon.remove_terms(category, terms), change))


@router.post("/undo")
def undo_edit(editor: CurrentEditor) -> EditResponse:
    """Undo the last edit."""
    return editor.respond(*editor.workspace.lexicons.move_in_history(editor.revision.id, "undo"))


@router.post("/redo")
def redo_edit(editor: CurrentEditor) -> EditResponse:
    """Redo the last undone edit."""
    return editor.respond(*editor.workspace.lexicons.move_in_history(editor.revision.id, "redo"))


@router.post("/rename")
def rename_lexicon(editor: CurrentEditor, request: RenameRequest) -> EditResponse:
    """Rename an edited or new lexicon."""
    revision = editor.workspace.lexicons.rename(editor.revision.id, request.name)
    editor.workspace.replace_default_lexicon(editor.revision.name, revision.name)
    return editor.respond(revision)


@router.post("/remove")
def remove_lexicon(editor: CurrentEditor) -> EditResponse:
    """Close a lexicon and delete its stored copy. The response names the default lexicon."""
    workspace = editor.workspace
    workspace.lexicons.remove(editor.revision.id)
    workspace.replace_default_lexicon(editor.revision.name, None)
    return editor.respond(workspace.lexicons.get_revision(workspace.default_lexicon))


@router.get("/scorer.zip")
def download_trained_scorer(selection: CurrentSelection) -> Response:
    """Return a trained lexicon's saved scorer, which holds no texts, as a zipped directory."""
    revision = selection.revisions[0]
    if (scorer := revision.scorer) is None:
        raise InputError(f"{revision.name} is not a trained lexicon.")

    def build_archive(_: str) -> bytes:
        with TemporaryDirectory() as directory:
            scorer.save(Path(directory, "root", revision.argument))
            archive = shutil.make_archive(f"{directory}/scorer", "zip", f"{directory}/root")
            return Path(archive).read_bytes()

    return build_download(f"{revision.argument}.zip", build_archive)


@router.get("/lexicon.{suffix}")
def download_lexicon(selection: CurrentSelection, suffix: LexiconFormat) -> Response:
    """Return the lexicon as a file. A notice says what the format cannot hold."""
    lexicon = selection.revisions[0].load()
    return build_download(f"{lexicon.name}.{suffix}", lexicon.to_bytes)
