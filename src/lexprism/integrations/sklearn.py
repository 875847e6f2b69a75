"""A scikit-learn transformer, classifier and regressor that take texts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from lexprism.analysis.models.fitting import fit_scores
from lexprism.analysis.models.heldout import choose_groups
from lexprism.analysis.models.linear import compute_log_probabilities
from lexprism.analysis.models.readable import ReadableModel
from lexprism.analysis.outcomes import Floats, Outcome, parse_outcome
from lexprism.errors import InputError, emit_warning
from lexprism.integrations.estimator import ScoringEstimator
from lexprism.integrations.memory import forget
from lexprism.scoring.scorer import Texts
from lexprism.tables.frames import convert_to_texts

__all__ = ["LexiconClassifier", "LexiconRegressor", "LexiconTransformer", "forget"]


class LexiconTransformer(TransformerMixin, ScoringEstimator):  # type: ignore[misc]
    """Converts texts to a column of scores for each category. A missing text gets a row of NaN.

    Args:
        lexicon: As for `Scorer`, like the other parameters up to `vectors`.

    >>> transformer = LexiconTransformer({"pets": ["cat", "dog"]}, method="count")
    >>> transformer.fit_transform(["My cat", "Rain again"]).tolist()
    [[50.0], [0.0]]
    >>> transformer.get_feature_names_out().tolist()
    ['pets']
    """

    def fit(self, X: Texts, y: object = None) -> Self:
        """Load the lexicon. Nothing is learned from the texts, so nothing leaks between folds."""
        self._start_fit(X)
        self.scorer_ = self._build_scorer()
        return self

    def transform(self, X: Texts) -> NDArray[np.float32]:
        """Return the scores (texts, categories)."""
        return self._score_texts(X)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Return the category names. `input_features` must match the columns seen in `fit`."""
        check_is_fitted(self)
        expected = getattr(self, "feature_names_in_", input_features)
        if input_features is not None and not np.array_equal(input_features, expected):  # type: ignore[arg-type]
            raise InputError("input_features is not equal to feature_names_in_.")
        return np.array(self.scorer_.categories, dtype=object)


@dataclass(eq=False, repr=False)
class _Predictor(ScoringEstimator):
    max_categories: int | None = None
    refits: int = 0
    random_state: int | np.random.RandomState | None = 0

    def _fit_model(
        self, texts: list[str | None], outcome: Outcome, groups: ArrayLike | None
    ) -> Self:
        scorer, seed = self._build_scorer(), self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(np.iinfo(np.int32).max)
        units, grouping = choose_groups(groups, texts, outcome)
        fitted = fit_scores(
            scorer.score_array(texts)[outcome.known],
            outcome.take(outcome.known),
            units,
            grouping=grouping,
            max_categories=self.max_categories,
            seed=int(seed),
            refits=self.refits,
        )
        self.scorer_, self.model_ = scorer, ReadableModel(scorer, fitted)
        return self

    def _compute_outputs(self, X: Texts) -> Floats:
        scores = self._score_texts(X).astype(np.float64)
        linear = self.model_.fitted.linear
        if missing_count := int(np.isnan(scores).all(axis=1).sum()):
            emit_warning(
                f"{missing_count:,} rows have no text, and get the prediction for an average text."
            )
        return linear.outputs(np.where(np.isnan(scores), linear.means, scores))


class LexiconClassifier(ClassifierMixin, _Predictor):  # type: ignore[misc]
    """Logistic regression on category scores. `model_` is the fitted `ReadableModel`.

    Args:
        lexicon: As for `Scorer`, like the other parameters up to `vectors`.
        max_categories: The maximum number of categories with a non-zero weight.
        refits: The number of resamples behind the weights' ranges and stability.
        random_state: The seed of the folds and resamples, a `RandomState` or None.

    >>> texts = [f"{word} on day {day}" for day in range(10) for word in ("cat", "rain")]
    >>> classifier = LexiconClassifier({"pets": ["cat", "dog"]}, method="count")
    >>> classifier.fit(texts, ["yes", "no"] * 10).predict(["A dog came by"]).tolist()
    ['yes']
    """

    def fit(self, X: Texts, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit, with the penalty chosen by cross-validation that keeps `groups` together."""
        self._start_fit(X)
        texts, labels = convert_to_texts(X), column_or_1d(y, warn=True)
        if len(labels) != len(texts):
            raise InputError(f"There are {len(texts)} texts, but {len(labels)} labels.")
        # scikit-learn's metrics compare labels exactly, so none are merged or dropped here.
        is_valid = np.array(
            [label is not None for label in convert_to_texts(labels.tolist())], bool
        )
        is_valid &= np.array([text is not None for text in texts], bool)
        if not is_valid.all():
            emit_warning(f"Excluded {(~is_valid).sum():,} rows with no text or no label.")
        valid_labels = np.array(labels[is_valid].tolist())
        check_classification_targets(valid_labels)
        classes, class_indices = np.unique(valid_labels, return_inverse=True)
        if len(classes) < 2:
            raise InputError(f"y has {len(classes)} class; expected at least 2.")
        values = np.full(len(texts), np.nan)
        values[is_valid] = class_indices
        name = str(getattr(y, "name", None) or "outcome")
        self._fit_model(texts, Outcome(name, values, tuple(classes.tolist())), groups)
        self.classes_ = classes
        return self

    def decision_function(self, X: Texts) -> Floats:
        """Return the log odds of the second class, or with more classes, a logit for each."""
        logits = self._compute_outputs(X)
        return logits[:, 0] if logits.shape[1] == 1 else logits

    def predict_proba(self, X: Texts) -> Floats:
        """Return the probabilities, in the order of `classes_`."""
        return np.exp(compute_log_probabilities(self._compute_outputs(X)))

    def predict(self, X: Texts) -> NDArray[np.generic]:
        """Return the most probable class."""
        class_indices = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[class_indices])


class LexiconRegressor(RegressorMixin, _Predictor):  # type: ignore[misc]
    """Ridge regression on category scores. `model_` is the fitted `ReadableModel`.

    Args:
        lexicon: As for `Scorer`, like the other parameters up to `vectors`.
        max_categories: The maximum number of categories with a non-zero weight.
        refits: The number of resamples behind the weights' ranges and stability.
        random_state: The seed of the folds and resamples, a `RandomState` or None.

    >>> texts = [f"{word} on day {day}" for day in range(10) for word in ("cat", "rain")]
    >>> regressor = LexiconRegressor({"pets": ["cat", "dog"]}, method="count")
    >>> regressor.fit(texts, [7, 3] * 10).predict(["A dog came by"]).round(1).tolist()
    [7.0]
    """

    def fit(self, X: Texts, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit, with the penalty chosen by cross-validation that keeps `groups` together."""
        self._start_fit(X)
        texts = convert_to_texts(X)
        outcome = parse_outcome(
            column_or_1d(y, warn=True),
            kind="numbers",
            name=getattr(y, "name", None),
            usable=np.array([text is not None for text in texts], bool),
        )
        return self._fit_model(texts, outcome, groups)

    def predict(self, X: Texts) -> Floats:
        """Return the predicted numbers."""
        return self._compute_outputs(X)[:, 0]
