"""The lexicons, model and method that a request names, and the scorers that they stand for."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cachetools import LRUCache

from lexprism.encoders.hub import DEFAULT_MODEL, KNOWN_MODELS, find_known_model
from lexprism.errors import InputError, collect_warnings, format_suggestion
from lexprism.lexicon import Lexicon
from lexprism.scoring import Scorer
from lexprism.scoring.batches import ScorerSet
from lexprism.scoring.methods import get_method_class
from lexprism.scoring.settings import METHOD_OPTION_DEFAULTS
from lexprism.storage import compute_fingerprint
from lexprism.web.registry import Revision
from lexprism.web.results import ArgumentValue

_MAX_CACHED_SCORERS = 16


@dataclass(frozen=True, eq=False)
class Selection:
    """Lexicon revisions with a model and a method. The first lexicon is the one being edited."""

    revisions: tuple[Revision, ...]
    model: str
    method: str
    scorers: ScorerSet
    notes: tuple[str, ...]

    @property
    def id(self) -> str:
        """A digest that is equal for selections that give the same scores."""
        settings = [
            (s.method, get_method_class(s.method).uses_model and get_model_name(s))
            for s in self.scorers.scorers
        ]
        return compute_fingerprint([revision.id for revision in self.revisions], settings)

    @property
    def scorer(self) -> Scorer:
        """The scorer of the first lexicon."""
        return self.scorers.scorers[0]

    @property
    def model_argument(self) -> str | None:
        """The value of `--model`, or None for the default."""
        return None if self.model == DEFAULT_MODEL else self.model

    def get_arguments(self, max_lexicons: int | None = None) -> dict[str, ArgumentValue]:
        """Return the command-line options that build the scorers."""
        settings = self.scorer.settings
        lexicons = [revision.argument for revision in self.revisions[:max_lexicons]]
        if all(revision.scorer for revision in self.revisions[:max_lexicons]):
            return {"lexicon": lexicons}
        reference = getattr(settings.reference, "path", settings.reference)
        return {
            "lexicon": lexicons,
            "method": self.method != "contrast" and self.method,
            "model": get_method_class(self.method).uses_model and self.model_argument,
            "precision": settings.precision != "fast" and settings.precision,
            "reference": isinstance(reference, str | Path) and str(reference),
            "centroids": settings.centroids != 1 and settings.centroids,
            "vectors": str(settings.vectors) if settings.vectors else None,
        }

    def find_category(self, name: str) -> tuple[Scorer, str]:
        """Return the scorer of the score column `name`, and the category's name in its lexicon."""
        scorers = self.scorers
        for scorer, names in zip(scorers.scorers, scorers.categories_by_scorer, strict=True):
            if name in names:
                return scorer, scorer.categories[names.index(name)]
        suggestion = format_suggestion(name, scorers.categories)
        raise InputError(f"There is no category {name!r}. {suggestion}")


class ScorerCache:
    """Builds the scorers of selections from those given at launch, whose options they keep."""

    def __init__(self, scorers: Sequence[Scorer], revisions: Sequence[Revision]) -> None:
        scorer = scorers[0]
        self.launch_model = get_model_name(scorer)
        self.launch_scorer = scorer
        self.models = {model.name: model.description for model in KNOWN_MODELS}
        self.models.setdefault(self.launch_model, "The model that was given at launch.")
        self._launch_scorers = {
            (revision.id, self.launch_model, scorer.method): launched.replace(by="document")
            for revision, launched in zip(revisions, scorers, strict=True)
        }
        self._cache = LRUCache[tuple[str, str, str], tuple[Scorer, list[str]]](_MAX_CACHED_SCORERS)
        self._latest: dict[tuple[str, str], Scorer] = {}
        self._lock = threading.Lock()

    def build_selection(self, revisions: list[Revision], model: str, method: str) -> Selection:
        """Return the selection, or raise if it cannot be scored. No model is loaded."""
        if model not in self.models:
            raise InputError(f"Unknown model {model!r}. {format_suggestion(model, self.models)}")
        get_method_class(method)
        with self._lock:
            pairs = [self._get_scorer(revision, model, method) for revision in revisions]
        scorers = ScorerSet.build([scorer for scorer, _ in pairs])
        _ = scorers.categories
        notes = tuple(note for _, notes in pairs for note in notes)
        return Selection(tuple(revisions), model, method, scorers, notes)

    def _get_scorer(self, revision: Revision, model: str, method: str) -> tuple[Scorer, list[str]]:
        key = revision.id, model, method
        if key not in self._cache:
            with collect_warnings() as notes:
                scorer = revision.scorer or self._launch_scorers.get(key)
                scorer = scorer or self._build_scorer(revision, model, method)
                _ = scorer.categories
            self._cache[key] = scorer, notes
        scorer, notes = self._cache[key]
        if scorer.method == method and not revision.scorer:
            self._latest[model, method] = scorer
        return scorer, notes

    def _build_scorer(self, revision: Revision, model: str, method: str) -> Scorer:
        settings = self.launch_scorer.settings
        source: object = settings.model if model == self.launch_model else model
        scorer = Scorer(revision.load(), model=source, method=method, precision=settings.precision)  # type: ignore[arg-type]
        if scorer.method != method:  # the lexicon fixes its own method
            return scorer
        options = {
            name: getattr(settings, name)
            for name in METHOD_OPTION_DEFAULTS
            if name in get_method_class(method).options
        }
        # `replace` reuses the anchors of the categories that an edit did not change.
        previous = self._latest.get((model, method), scorer)
        return previous.replace(lexicon=revision.load(), categories=None, exclude=None, **options)


def get_model_name(scorer: Scorer) -> str:
    """Return the full name of a known model, or else the name that was given."""
    known_model = find_known_model(scorer.model)
    return known_model.name if known_model else scorer.model


def get_lexicon_source(scorer: Scorer) -> tuple[Lexicon, str]:
    """Return the lexicon of a scorer that was given at launch, and its value of `--lexicon`."""
    settings = scorer.settings
    if settings.categories or settings.exclude:
        return scorer.lexicon, f"{scorer.lexicon.name}.yaml"  # the name of its download
    source, lexicon = settings.lexicon, scorer.whole_lexicon
    return lexicon, str(source) if isinstance(source, str | Path) else f"{lexicon.name}.yaml"
