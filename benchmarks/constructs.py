"""Measure training on AnnoMI and topic discovery on AG News.

python benchmarks/constructs.py DATA_DIRECTORY [--model NAME] [--only train|discover]

DATA_DIRECTORY holds annomi.csv and news/topics.csv.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import roc_auc_score

from lexprism import Scorer, score_corpus
from lexprism.analysis import discover, sample, train
from lexprism.encoders import DEFAULT_MODEL

# By label column: the category, the label that it is contrasted with, and model-written items.
TASKS = {
    "client_talk": (
        "change",
        "sustain",
        ["I want to change.", "I need to cut down.", "I am going to quit.", "I could do better."],
    ),
    "therapist_behaviour": (
        "therapist_input",
        "reflection",
        [
            "I recommend that you try this.",
            "Research shows that this harms your health.",
            "One option is to join a group.",
            "Let me give you some information.",
        ],
    ),
}
LABEL_COUNTS = (20, 200, 500)
SPLIT_COUNT = 10


def measure_training(path, model):
    """Print the mean AUC on a quarter of the conversations, after training on the others."""
    print(f"| Task | Design | Items alone | {' | '.join(map(str, LABEL_COUNTS))} |")
    for column, (name, other, items) in TASKS.items():
        frame = pl.read_csv(path).filter(pl.col(column).is_in([name, other]))
        scorer = Scorer({name: {"sentences": items}}, model=model)
        scored = score_corpus(frame["text"].to_list(), scorer, keep_embeddings=True)
        labels, conversations = (frame[column] == name).to_numpy(), frame["conversation"]
        for design in ("random", "informative"):
            aucs = []
            for seed in range(SPLIT_COUNT):
                ids = np.random.default_rng(seed).permutation(conversations.unique().sort())
                is_test = np.isin(conversations, ids[: len(ids) // 4])
                is_test &= ~np.isnan(scored.scores[:, 0])
                test_indices = set(np.flatnonzero(is_test).tolist())
                test, versions = scored.filter(pl.Series(is_test)), [scorer]
                for count in LABEL_COUNTS if design == "random" else LABEL_COUNTS[:2]:
                    drawn = sample(scored, count, design=design, seed=seed, labeled=test_indices)
                    own = {index: float(labels[index]) for index in drawn.indices}
                    is_trainable = 3 <= sum(own.values()) <= count - 3
                    versions.append(
                        train(scored, labels={name: own}).scorer if is_trainable else scorer
                    )
                scores = [score_corpus(test, version).scores[:, 0] for version in versions]
                aucs.append([roc_auc_score(labels[is_test], values) for values in scores])
            cells = " | ".join(f"{auc:.3f}" for auc in np.mean(aucs, axis=0))
            print(f"| {name} against {other} | {design} | {cells} |", flush=True)


def measure_discovery(frame, model):
    """Print the share of texts whose highest score is on the topic matched to their section."""
    scorer = Scorer({"news": ["news"]}, model=model)
    scored = score_corpus(frame["text"].to_list(), scorer, keep_embeddings=True)
    sections = frame["topic"].rank("dense").to_numpy() - 1
    for seed in range(3):
        start = time.process_time()
        result = discover(scored, frame["topic"].n_unique(), seed=seed)
        seconds = time.process_time() - start
        scores = score_corpus(scored, scorer.replace(lexicon=result.lexicon)).scores
        counts = np.zeros((sections.max() + 1, scores.shape[1]))
        np.add.at(counts, (sections, np.nan_to_num(scores).argmax(axis=1)), 1)
        accuracy = counts[linear_sum_assignment(-counts)].sum() / len(frame)
        print(f"seed {seed}: {accuracy:.1%} in {seconds:.1f} CPU s", result.lexicon.names[:4])
    print(f"Topics without --count: {len(discover(scored).topics)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--only", choices=["train", "discover"])
    arguments = parser.parse_args()
    if arguments.only != "discover":
        measure_training(arguments.data_directory / "annomi.csv", arguments.model)
    if arguments.only != "train":
        measure_discovery(
            pl.read_csv(arguments.data_directory / "news/topics.csv"), arguments.model
        )
