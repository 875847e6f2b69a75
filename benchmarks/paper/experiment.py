"""One cell of a table: a representation, a task, and the metric on that task's test split."""

import json
import time
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from ratings import column_r, profile_r

from lexprism import Scorer
from lexprism.analysis.models.fitting import fit_scores
from lexprism.analysis.models.linear import compute_baseline_outputs
from lexprism.analysis.models.metrics import compute_metrics
from lexprism.analysis.models.tuning.finetune import tune_encoder
from lexprism.analysis.models.tuning.split import TuningSplit
from lexprism.analysis.outcomes import Outcome, parse_outcome
from lexprism.encoders import load_encoder
from lexprism.storage import compute_fingerprint, write_atomically
from paper.caching import CachingEncoder

TASKS = {
    "meld-emotion": ("meld", "emotion"),
    "meld-sentiment": ("meld", "sentiment"),
    "sst": ("sst", "label"),
    "imdb": ("imdb", "label"),
    "mosi": ("mosi", "sentiment"),
}
AGREEMENT = {"ratings": column_r, "profiles": profile_r}  # of contrast, and of cosine


@dataclass(frozen=True)
class Cell:
    """`method` is a scorer's, or "embedding", "guess", or one of `AGREEMENT`.

    `reference` is "own" for the task's reference split, or another domain's name.
    `tuned` is "default" or "plain". `truncate` drops the tokens past the encoder's limit.
    """

    task: str
    method: str
    lexicon: str = "empath"
    model: str = "mpnet"
    tuned: str = ""
    reference: str = ""
    centroids: int = 1
    fit_on: str = "train"
    max_categories: int | None = None
    truncate: bool = False

    @property
    def name(self):
        """The name for `--only` and `--skip`, such as `sst model=bert method=cosine ...`."""
        settings = (f"{key}={value}" for key, value in asdict(self).items() if value)
        return " ".join(settings).removeprefix("task=")


class Experiment:
    """Runs cells on the data directory, and caches all results in the work directory."""

    def __init__(self, data_directory: Path, work_directory: Path):
        self.data_directory, self.work_directory = data_directory, work_directory
        self.read_frame = cache(lambda path: pl.read_csv(data_directory / path))
        self.load_encoder = lru_cache(1)(
            lambda model: CachingEncoder(load_encoder(model), work_directory / "embeddings")
        )
        self.get_scorer = lru_cache(4)(self._build_scorer)
        self.embeddings = {}

    def load_result(self, cell):
        """Return the saved result, or None."""
        path = self._get_result_path(cell)
        return json.loads(path.read_text()) if path.exists() else None

    def run_cell(self, cell):
        """Compute the cell unless it was last computed with the same scorer."""
        start_time = time.process_time()
        model = str(self.load_tuned_encoder(cell)) if cell.tuned else cell.model
        method = {
            "embedding": "cosine",
            "guess": "count",
            "ratings": "contrast",
            "profiles": "cosine",
        }
        reference = cell.reference and self.data_directory / (
            f"{TASKS[cell.task][0]}/reference.csv"
            if cell.reference == "own"
            else f"other_domains/{cell.reference}.csv"
        )
        method = method.get(cell.method, cell.method)
        scorer = self.get_scorer(cell.lexicon, model, method, reference or None, cell.centroids)
        if (self.load_result(cell) or {}).get("scorer") == scorer.fingerprint:
            return
        if cell.method in AGREEMENT:
            metrics = {"test": AGREEMENT[cell.method](scorer, self.data_directory)}
        else:
            metrics = self._fit_and_test(cell, scorer)
        with write_atomically(self._get_result_path(cell)) as temporary_path:
            temporary_path.write_text(
                json.dumps({"cell": cell.name, "scorer": scorer.fingerprint, **metrics})
            )
        formatted = " ".join(f"{name} {value:.4f}" for name, value in metrics.items())
        print(f"{cell.name}: {formatted} ({time.process_time() - start_time:.0f} s)", flush=True)

    def _get_result_path(self, cell):
        return self.work_directory / "results" / f"{compute_fingerprint(cell.name)}.json"

    def _build_scorer(self, lexicon, model, method, reference, centroids):
        model = model if method == "count" else self.load_encoder(model)
        return Scorer(lexicon, model=model, method=method, reference=reference, centroids=centroids)

    def _load_split(self, task, split):
        corpus, column = TASKS[task]
        frame = self.read_frame(f"{corpus}/{split}.csv")
        return frame["text"].to_list(), frame[column]

    def _compute_features(self, cell, scorer, split):
        texts = self._load_split(cell.task, split)[0]
        if not scorer.uses_embeddings:
            return scorer.score_array(texts)
        if cell.truncate:
            windows = scorer.encoder.tokenizer.cut(texts, offsets=True)
            texts = [t[: w.offsets.max()] for t, w in zip(texts, windows, strict=True)]
        key = (scorer.embedding_identity, TASKS[cell.task][0], split, cell.truncate)
        if key not in self.embeddings:
            self.embeddings = dict(list(self.embeddings.items())[-7:])
            self.embeddings[key] = scorer.embed(texts)
        embeddings = self.embeddings[key]
        return (
            embeddings.vectors
            if cell.method == "embedding"
            else scorer.score_embeddings(embeddings, texts)
        )

    def _fit_and_test(self, cell, scorer):
        outcome = parse_outcome(self._load_split(cell.task, cell.fit_on)[1])
        labels = self._load_split(cell.task, "test")[1].to_list()
        values = [outcome.classes.index(label) for label in labels] if outcome.classes else labels
        truth = Outcome(outcome.name, np.array(values, float), outcome.classes)
        if cell.method == "guess":
            outputs = np.tile(compute_baseline_outputs(outcome), (len(labels), 1))
            return {"test": next(iter(compute_metrics(outputs, truth).values()))}
        fit = fit_scores(
            self._compute_features(cell, scorer, cell.fit_on),
            outcome,
            np.arange(len(outcome.values)),
            max_categories=cell.max_categories,
            refits=0,
            tuning_splits=self._sample_tuning_split(cell.task).splits if cell.tuned else (),
        )
        outputs = fit.linear.outputs(self._compute_features(cell, scorer, "test"))
        return {
            "held-out": fit.held_out.metrics[0].model,
            "test": next(iter(compute_metrics(outputs, truth).values())),
        }

    def _sample_tuning_split(self, task):
        texts, labels = self._load_split(task, "train")
        split = TuningSplit.sample(parse_outcome(labels), np.arange(len(texts)), 0)
        # Six rated sentences, such as "What?", also occur in MELD's training split.
        rated = set(self.read_frame("ratings/ratings.csv")["text"])
        return replace(split, train=np.array([r for r in split.train if texts[r] not in rated]))

    def load_tuned_encoder(self, cell):
        """Return the directory of MPNet as `fit --finetune` tunes it, training it if needed."""
        directory = self.work_directory / "tuned" / f"{cell.task}-{cell.tuned}"
        if not (directory / "encoder").exists():
            start_time = time.process_time()
            texts, labels = self._load_split(cell.task, "train")
            outcome, split = parse_outcome(labels), self._sample_tuning_split(cell.task)
            scorer = Scorer(model="mpnet")
            record = tune_encoder(scorer, texts, outcome, split, directory, cell.tuned == "plain")
            seconds = time.process_time() - start_time
            print(f"Tuned {directory.name} in {seconds:.0f} CPU seconds: {record}", flush=True)
        return directory / "encoder"
