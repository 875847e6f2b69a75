"""Fine-tuning an encoder on a target, and saving a readable model on its scores."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprism.analysis.models.fitting import check_max_categories
from lexprism.analysis.models.inputs import open_texts
from lexprism.analysis.models.linear import Scores
from lexprism.analysis.models.readable import KIND, ReadableModel
from lexprism.analysis.models.targets import Column, TargetKind
from lexprism.analysis.models.training_data import TrainingData, find_scorable_rows, read_columns
from lexprism.analysis.models.tuning.split import TuningSplit, get_default_epochs
from lexprism.analysis.outcomes import Outcome
from lexprism.corpus import Corpus, KeyMatching
from lexprism.encoders.vocabulary import load_common_words
from lexprism.errors import InputError, require_extra
from lexprism.scoring import Scorer
from lexprism.scoring.adapted.adapters import find_adapter
from lexprism.scoring.background import load_background_texts
from lexprism.scoring.reference import ForgottenReference
from lexprism.scoring.scorer import Texts
from lexprism.storage import check_replaceable, compute_fingerprint
from lexprism.tables.frames import FrameLike

if TYPE_CHECKING:
    from lexprism.views.model import TuningRecord

_MIN_ROW_COUNT = 100
_MAX_AGREEMENT_ROWS = 500


def finetune(
    texts: Texts,
    target: Column,
    directory: str | Path,
    *,
    scorer: Scorer | None = None,
    kind: TargetKind = "auto",
    groups: Column | None = None,
    covariates: FrameLike | None = None,
    ids: KeyMatching | None = None,
    max_categories: int | None = None,
    plain: bool = False,
    epochs: int | None = None,
    seed: int = 0,
) -> ReadableModel:
    """Fine-tune the scorer's encoder, fit a readable model on its scores, and save both.

    An interrupted run resumes from `DIRECTORY.checkpoint`. Arguments that are not described here
    are as in `ReadableModel.fit`.

    Args:
        directory: Where to save the model.
        plain: Whether to tune every weight, with no penalty on the drift of the scores.
        epochs: The maximum number of epochs; by default 2 to 4, by the number of rows.

    >>> finetune(["Too few", "rows"] * 10, [0, 1] * 10, "tuned")
    Traceback (most recent call last):
    lexprism.errors.InputError: Fine-tuning needs at least 100 rows, and there are 20. ...
    """
    scorer, corpus = scorer or Scorer(), open_texts(texts)
    usable = find_scorable_rows(corpus, scorer)
    training = read_columns(target, usable, corpus.texts, kind, groups, covariates, ids)
    return finetune_corpus(corpus, training, directory, scorer, max_categories, plain, epochs, seed)


def finetune_corpus(
    corpus: Corpus,
    training: TrainingData,
    directory: str | Path,
    scorer: Scorer,
    max_categories: int | None,
    plain: bool,
    epochs: int | None,
    seed: int,
) -> ReadableModel:
    """Like `finetune`, for the rows of `corpus` that `training` selects."""
    _check_scorer(scorer)
    if epochs is not None and epochs < 1:
        raise InputError(f"Fine-tuning needs at least 1 epoch, got {epochs}.")
    check_max_categories(max_categories)
    check_replaceable(directory, KIND)
    _ = corpus.text_column  # rejects a table of pooled scores
    texts = [corpus.texts[row] or "" for row in np.flatnonzero(training.row_mask)]
    if len(texts) < _MIN_ROW_COUNT:
        raise InputError(
            f"Fine-tuning needs at least {_MIN_ROW_COUNT} rows, and there are {len(texts)}. "
            "Fit without it."
        )
    require_extra("torch", "Fine-tuning", "torch", "sentence_transformers")
    split = TuningSplit.sample(training.outcome, training.groups, seed)
    test_rows = split.test[:_MAX_AGREEMENT_ROWS]
    # Scored first, so that an error in the lexicon wastes no training.
    original_scores = scorer.score_array([texts[row] for row in test_rows])
    directory = Path(directory).resolve()
    work_directory = directory.with_name(f"{directory.name}.checkpoint")
    tuning = tune_encoder(
        scorer, texts, training.outcome, split, work_directory, plain, epochs, seed
    )

    tuned_scorer = scorer.replace(model=work_directory / "encoder")
    scores = training.compute_scores(corpus, tuned_scorer)
    fit = training.fit_scores(scores, max_categories, seed, tuning_splits=split.splits)
    tuning["agreement"] = compute_agreement(original_scores, scores[test_rows])
    ReadableModel(tuned_scorer, fit, tuning, corpus.paths).save(directory)
    shutil.rmtree(work_directory)
    return ReadableModel.load(directory)


def tune_encoder(
    scorer: Scorer,
    texts: Sequence[str],
    outcome: Outcome,
    split: TuningSplit,
    work_directory: Path,
    plain: bool = False,
    epochs: int | None = None,
    seed: int = 0,
) -> TuningRecord:
    """Write the tuned encoder to `work_directory / "encoder"`, and return the training record."""
    from lexprism.analysis.models.tuning.training import TrainingTask, train_encoder

    if work_directory.exists() and not _is_work_directory(work_directory):
        raise InputError(
            f"{work_directory} exists and is not a checkpoint. Move it, or pass another output."
        )
    work_directory.mkdir(0o700, parents=True, exist_ok=True)  # it holds embeddings of the texts
    sentences = [text for text in load_background_texts() if len(text) < 200]
    general_texts = [*load_common_words(8000)[::8], *sentences[:: max(len(sentences) // 300, 1)]]
    encoder, texts = scorer.encoder, [scorer.embedder.spell(text) for text in texts]
    epochs = epochs or get_default_epochs(len(texts))
    task = TrainingTask(texts, outcome, split, general_texts, plain, epochs, seed)
    rows = [outcome.values.tolist(), split.train.tolist(), split.validation.tolist()]
    key = compute_fingerprint(
        scorer.embedding_identity, texts, rows, general_texts, plain, epochs, seed
    )
    history = train_encoder(
        encoder, task, work_directory / "checkpoint", key, work_directory / "encoder"
    )
    return {
        "from": encoder.name,
        "revision": encoder.revision,
        "plain": plain,
        "rows": len(split.train),
        "epochs": len(history.errors) / 2,
        "kept_epoch": (history.accepted_index + 1) / 2,
        "errors": history.errors,
    }


def compute_agreement(first: Scores, second: Scores) -> float:
    """Return the correlation across texts of two score matrices, averaged over the categories.

    >>> scores = np.array([[0, 1], [1, 0], [2, 2]])
    >>> round(compute_agreement(scores, 2 * scores), 6)
    1.0
    """
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    norms = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=0)
    return float(np.mean((first * second).sum(axis=0) / np.maximum(norms, 1e-12)))


def _check_scorer(scorer: Scorer) -> None:
    if not scorer.uses_embeddings:
        raise InputError("Word counts cannot be fine-tuned. Use the method contrast or cosine.")
    if not isinstance(scorer.settings.model, str | Path):
        raise InputError("An encoder object cannot be fine-tuned. Pass a model name or directory.")
    if adapter_path := find_adapter(scorer.settings.model):
        raise InputError(
            f"A model with an adapter ({adapter_path}) cannot be fine-tuned. "
            "Fit without fine-tuning, or pass a model without an adapter."
        )
    if isinstance(scorer.settings.reference, ForgottenReference):
        raise InputError("A saved scorer does not store its reference corpus. Pass it again.")


def _is_work_directory(directory: Path) -> bool:
    """Return whether `directory` is safe to delete. Hidden entries are interrupted writes."""
    if not directory.is_dir():
        return False
    names = {entry.name for entry in directory.iterdir() if not entry.name.startswith(".")}
    has_checkpoint = (directory / "checkpoint" / "checkpoint.json").is_file()
    return names <= ({"checkpoint", "encoder"} if has_checkpoint else set())
