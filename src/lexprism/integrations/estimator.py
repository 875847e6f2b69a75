"""The base class of the scikit-learn estimators: scorer parameters, input checks and pickling."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from lexprism.encoders import DEFAULT_MODEL, TextEncoder, Vectors
from lexprism.errors import InputError
from lexprism.integrations.memory import get_shared_scorer
from lexprism.scoring import Scorer
from lexprism.scoring.reference import ForgottenReference, Reference, ReferenceFile
from lexprism.scoring.saving import remove_texts
from lexprism.scoring.scorer import Texts
from lexprism.scoring.settings import LexiconSource, Settings


@dataclass(frozen=True)
class _PickledScorer:
    """A scorer built from texts that a pickle omits, and the parameters that replace them."""

    scorer: Scorer
    settings: Settings
    had_labels: bool


@dataclass(eq=False, repr=False)
class ScoringEstimator(BaseEstimator):  # type: ignore[misc]
    """The parameters of `Scorer`. A dataclass only stores them, as scikit-learn requires."""

    lexicon: LexiconSource = "empath"
    model: str | Path | TextEncoder = DEFAULT_MODEL
    method: str = "contrast"
    reference: Reference | None = None
    centroids: int = 1
    precision: str = "fast"
    categories: Iterable[str] | None = None
    exclude: Iterable[str] | None = None
    vectors: str | Path | None = None

    def _create_scorer(self) -> Scorer:
        scorer = Scorer(**{n: getattr(self, n) for n in ScoringEstimator._get_param_names()})
        pickled: _PickledScorer | None = vars(self).get("_pickled_scorer")
        if pickled is None:
            return scorer
        if scorer.settings == pickled.settings:
            return pickled.scorer
        has_lost_labels = self.lexicon == pickled.settings.lexicon and pickled.had_labels
        if has_lost_labels or isinstance(self.reference, ForgottenReference):
            raise InputError(
                "A pickled estimator holds no reference or labelled texts, so it cannot be fitted "
                "with other parameters. Set reference and lexicon again, or pass them as paths."
            )
        return scorer

    def _start_fit(self, X: Texts) -> None:
        """Discard the previous fit, so that a failed one leaves the estimator unfitted."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        if hasattr(X, "columns"):
            validate_data(self, X, skip_check_array=True)

    def _score_texts(self, X: Texts) -> Vectors:
        check_is_fitted(self)
        if hasattr(X, "columns") and hasattr(self, "n_features_in_"):
            validate_data(self, X, reset=False, skip_check_array=True)
        scorer: Scorer = self.scorer_
        return scorer.score_array(X)

    def _build_scorer(self) -> Scorer:
        return get_shared_scorer(self._create_scorer())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "scorer_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        return tags

    def __sklearn_clone__(self) -> Self:
        clone: Self = super().__sklearn_clone__()
        if "_pickled_scorer" in vars(self):
            clone.__dict__["_pickled_scorer"] = vars(self)["_pickled_scorer"]
        return clone

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        copy = object.__new__(type(self))  # unlike a pickle, a copy keeps the texts
        copy.__dict__.update(deepcopy(vars(self), memo))
        return copy

    def __getstate__(self) -> dict[str, object]:
        # Unfitted estimators are included: a fitted ColumnTransformer or search holds one.
        state = dict(super().__getstate__())
        file_types = str | Path | ReferenceFile | ForgottenReference | None
        has_reference = not isinstance(self.reference, file_types)
        if not has_reference and isinstance(self.lexicon, str | Path):
            return state
        scorer = self._create_scorer()
        has_labels = not isinstance(self.lexicon, str | Path) and bool(scorer.whole_lexicon.coded)
        if not (has_reference or has_labels):
            return state
        stripped = remove_texts(scorer.settings, scorer.whole_lexicon)
        state |= {"reference": stripped.reference} if has_reference else {}
        state |= {"lexicon": stripped.lexicon} if has_labels else {}
        settings = Scorer(**{n: state[n] for n in ScoringEstimator._get_param_names()}).settings
        pickled = _PickledScorer(get_shared_scorer(scorer), settings, has_labels)
        return state | {"_pickled_scorer": pickled}
