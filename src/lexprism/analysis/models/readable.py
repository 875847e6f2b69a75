"""`ReadableModel`: an interpretable linear model on category scores."""

import shutil
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from lexprism.analysis.models import inputs, predictions, summary
from lexprism.analysis.models.fitting import REFIT_COUNT, Fit, check_max_categories
from lexprism.analysis.models.metrics import HeldOut
from lexprism.analysis.models.targets import Column, TargetKind
from lexprism.analysis.models.training_data import find_scorable_rows, read_columns, read_corpus
from lexprism.analysis.outcomes import Floats, Label
from lexprism.corpus import CorpusOptions, KeyMatching
from lexprism.corpus.opening import list_names
from lexprism.errors import InputError, StorageError, emit_warning, format_suggestion
from lexprism.scoring import Scorer
from lexprism.scoring.scored_input import DataSource, get_corpus, open_data, score_corpus
from lexprism.scoring.scorer import Texts
from lexprism.storage import load_directory, save_directory
from lexprism.tables import append_columns, write_table
from lexprism.tables.frames import FrameLike, convert_to_input_type

if TYPE_CHECKING:
    from lexprism.views.model import ModelRecord, TuningRecord

KIND = "model"
_FORMAT = 2


@dataclass(frozen=True, eq=False, repr=False)
class ReadableModel:
    """Predicts classes, labels or numbers from category scores, with each one's contribution.

    Create one with `fit`, `from_corpus`, `from_scores`, `load` or `lexprism.analysis.finetune`.

    Args:
        scorer: The scorer whose scores the model takes.
        fitted: The weights and the held-out metrics.
        tuning: The record of fine-tuning, if there was any.
        source_paths: The training files. A saved model is no more readable than they are.

    >>> scorer = Scorer({"joy": ["glad"], "pets": ["cat"]}, method="count")
    >>> texts = [f"{word} on day {day}" for day in range(10) for word in ("glad", "cat", "rain")]
    >>> model = ReadableModel.fit(texts, ["up", "down", "down"] * 10, scorer=scorer)
    >>> model.predict("So glad of it")["prediction"].to_list()
    ['up']
    >>> model.weights["category"][0]
    'joy'
    """

    scorer: Scorer
    fitted: Fit
    tuning: TuningRecord | None = None
    source_paths: tuple[Path, ...] = ()

    @classmethod
    def fit(
        cls,
        texts: Texts,
        target: Column,
        *,
        scorer: Scorer | None = None,
        kind: TargetKind = "auto",
        baseline: Label | None = None,
        groups: Column | None = None,
        covariates: FrameLike | None = None,
        ids: KeyMatching | None = None,
        max_categories: int | None = None,
        seed: int = 0,
        refits: int = REFIT_COUNT,
    ) -> ReadableModel:
        """Score texts and fit a target.

        Args:
            texts: The texts.
            target: Each text's class, number or labels (a list, or a string such as "a;b").
            scorer: The scorer; the default is `Scorer()`.
            kind: How to read `target`: "auto", "classes", "numbers" or "labels".
            baseline: Of two classes, the one that a negative weight favours.
            groups: Each text's writer, so that the held-out metrics are for unseen people.
            covariates: A frame or dict of further predictors, which `predict` then needs too.
            ids: "exact" or "merge", for `groups` that differ only in case or leading zeros.
            max_categories: The maximum number of categories with a non-zero weight.
            seed: The seed of the folds and resamples.
            refits: The number of resamples behind the weights' ranges and stability.
        """
        check_max_categories(max_categories)
        scorer, corpus = scorer or Scorer(), inputs.open_texts(texts)
        usable = find_scorable_rows(corpus, scorer)
        training = read_columns(
            target, usable, corpus.texts, kind, groups, covariates, ids, baseline
        )
        scores = training.compute_scores(corpus, scorer)
        return cls(scorer, training.fit_scores(scores, max_categories, seed, refits))

    @classmethod
    def from_scores(
        cls,
        scores: FrameLike,
        target: Column,
        *,
        scorer: Scorer,
        kind: TargetKind = "auto",
        baseline: Label | None = None,
        groups: Column | None = None,
        covariates: FrameLike | None = None,
        ids: KeyMatching | None = None,
        max_categories: int | None = None,
        seed: int = 0,
        refits: int = REFIT_COUNT,
    ) -> ReadableModel:
        """Like `fit`, for the result of `scorer.score` or `scorer.score_array`."""
        matrix = inputs.convert_to_matrix(scores, scorer.categories)
        # Equal scores from an encoder imply equal texts, but equal counts do not.
        keys: Sequence[Hashable] = range(len(matrix))
        if scorer.uses_embeddings:
            keys = [hash(row.tobytes()) for row in matrix]
        usable = np.asarray(~np.isnan(matrix).all(axis=1))
        training = read_columns(target, usable, keys, kind, groups, covariates, ids, baseline)
        fit = training.fit_scores(matrix[training.row_mask], max_categories, seed, refits)
        return cls(scorer, fit)

    @classmethod
    def from_corpus(
        cls,
        data: DataSource,
        target: str,
        *,
        scorer: Scorer | None = None,
        kind: TargetKind = "auto",
        baseline: Label | None = None,
        group: str | None = None,
        independent: bool = False,
        covariates: str | Sequence[str] = (),
        factors: str | Sequence[str] = (),
        max_categories: int | None = None,
        seed: int = 0,
        refits: int = REFIT_COUNT,
        **options: Unpack[CorpusOptions],
    ) -> ReadableModel:
        """Fit a column of a table, as `lexprism fit` does. Other arguments are as in `fit`.

        Args:
            data: A file, a data frame, a corpus or a scored table, whose scores are then used.
            target: The column to predict.
            group: The column of writers. By default, one is detected if its values repeat.
            independent: Whether every text has a different writer, which disables detection.
            covariates: The columns of further predictors.
            factors: The covariates whose numbers are codes for classes.
            **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.
        """
        check_max_categories(max_categories)
        covariates, factors = list_names(covariates), list_names(factors)
        columns = [target, *list_names(group), *covariates, *factors]
        opened, scorer = inputs.resolve_scorer(
            open_data(data, scorer, columns=columns, **options), scorer
        )
        training = read_corpus(
            opened, scorer, target, kind, group, independent, covariates, factors, baseline
        )
        scores = training.compute_scores(opened, scorer)
        fit = training.fit_scores(scores, max_categories, seed, refits)
        return cls(scorer, fit, source_paths=get_corpus(opened).paths)

    @property
    def classes(self) -> tuple[Label, ...]:
        """The classes or labels; empty if the model predicts numbers."""
        return self.fitted.classes

    @property
    def held_out(self) -> HeldOut:
        """The held-out metrics of the model and its baselines, and what language adds."""
        return self.fitted.held_out

    @property
    def weights(self) -> pl.DataFrame:
        """Each category's weight for one standard deviation of its score, the largest first.

        `low` and `high` bound 90% of refits on resampled rows, `stability` is the share of refits
        that keep the sign, and `alone` is the category's own correlation with the outcome.
        """
        return summary.build_weight_table(self.fitted, self.scorer.categories)

    def predict(
        self, texts: Texts, *, top: int = 3, covariates: FrameLike | None = None
    ) -> FrameLike:
        """Return `prediction`, a probability per class, and the `top` categories as `drivers`."""
        table = self.predict_scores(self._score_texts(texts), top=top, covariates=covariates)
        return convert_to_input_type(texts, table)

    def predict_scores(
        self, scores: FrameLike, *, top: int = 3, covariates: FrameLike | None = None
    ) -> pl.DataFrame:
        """Like `predict`, for scores that this model's scorer has returned."""
        features = self._build_features(scores, covariates)
        return predictions.build_prediction_table(self.fitted, self._feature_names, features, top)

    def contributions(
        self, texts: Texts, *, of: Label | None = None, covariates: FrameLike | None = None
    ) -> FrameLike:
        """Return `baseline` and a column per feature, which add up to the predicted number.

        For classes they add up to the logit of the class `of`, by default the most probable one.
        """
        labels = [str(label) for label in self.classes]
        if of is not None and str(of) not in labels:
            hint = format_suggestion(str(of), labels) if labels else "It predicts numbers."
            raise InputError(f"The model has no class {of!r}. {hint}")
        index = None if of is None else labels.index(str(of))
        features = self._build_features(self._score_texts(texts), covariates)
        table = predictions.build_contribution_table(
            self.fitted, self._feature_names, features, index
        )
        return convert_to_input_type(texts, table)

    def predict_table(
        self,
        table: DataSource,
        *,
        top: int = 3,
        contributions: bool = False,
        **options: Unpack[CorpusOptions],
    ) -> Iterator[pl.DataFrame]:
        """Yield a table's rows with their predictions, in batches, as `lexprism predict` does.

        Args:
            table: A file, a data frame, a corpus, or a table that this model's scorer has scored.
            top: The number of categories in `drivers`.
            contributions: Whether to add a column for each feature's contribution.
            **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.
        """
        fit, names, scorer = self.fitted, self._feature_names, self.scorer.replace(by="document")
        columns = [covariate.name for covariate in fit.covariates]
        data, _ = inputs.resolve_scorer(
            open_data(table, scorer, columns=columns, **options), scorer
        )
        covariates = inputs.read_covariates(fit.covariates, get_corpus(data))
        self._warn_of_baseline()
        start = 0
        for rows, scores in inputs.iter_rows_and_scores(data, scorer):
            features = predictions.build_features(
                fit, scores, covariates[start : start + len(rows)]
            )
            result = predictions.build_prediction_table(fit, names, features, top)
            if contributions:
                parts = predictions.build_contribution_table(fit, names, features)
                result = result.hstack(parts.select(pl.all().name.prefix("contribution_")))
            start += len(rows)
            yield append_columns(rows, result)

    def to_dict(self) -> ModelRecord:
        """Return the weights, metrics and settings, for JSON."""
        return summary.build_record(self.fitted, self.scorer, self.tuning)

    def summary(self, top: int = 10) -> str:
        """Return the held-out metrics and the `top` weights of each class, as text."""
        return summary.format_text(self.to_dict(), top)

    def __repr__(self) -> str:
        first = self.held_out.metrics[0]
        return f"<ReadableModel of {self.fitted.target!r}: held-out {first.name} {first.model:.3f}>"

    def _repr_html_(self) -> str:
        return summary.format_html(self.to_dict())

    def save(self, directory: str | Path) -> None:
        """Write a directory with all that `predict` needs, except a public encoder."""
        settings, arrays = self.fitted.to_saved()
        # A fine-tuned encoder exists nowhere else, and may be in the directory that is replaced.
        has_encoder = self.scorer.describe()["model"] is not None
        is_tuned = has_encoder and self.scorer.encoder.cache is not None
        settings |= {"tuning": self.tuning, "own_encoder": is_tuned}
        with save_directory(directory, KIND, _FORMAT, settings, arrays, self.source_paths) as path:
            self.scorer.save(path / "scorer")
            write_table(self.weights, path / "weights.csv")
            if is_tuned:
                shutil.copytree(self.scorer.encoder.folder, path / "encoder")

    @classmethod
    def load(cls, directory: str | Path) -> ReadableModel:
        """Open a directory that `save` or `lexprism fit` wrote."""
        directory = Path(directory).resolve()
        settings, arrays = load_directory(directory, KIND, _FORMAT)
        try:
            fitted, tuning = Fit.from_saved(settings, arrays), settings["tuning"]
            encoder = directory / "encoder" if settings["own_encoder"] else None
        except (KeyError, TypeError) as error:
            raise StorageError(f"The saved model in {directory} is damaged: {error!r}.") from error
        return cls(Scorer.load(directory / "scorer", model=encoder), fitted, tuning)

    @property
    def _feature_names(self) -> list[str]:
        categories, names = self.scorer.categories, self.fitted.covariate_names
        return [*categories, *(f"{name}_input" if name in categories else name for name in names)]

    def _score_texts(self, texts: Texts) -> FrameLike:
        return score_corpus(inputs.open_texts(texts), self.scorer.replace(by="document")).scores

    def _build_features(self, scores: FrameLike, covariates: FrameLike | None) -> Floats:
        matrix = inputs.convert_to_matrix(scores, self.scorer.categories)
        encoded = inputs.convert_covariates(self.fitted.covariates, covariates, len(matrix))
        self._warn_of_baseline()
        return predictions.build_features(self.fitted, matrix, encoded)

    def _warn_of_baseline(self) -> None:
        if self.fitted.baseline_warning:
            emit_warning(self.fitted.baseline_warning)
