"""The CPU time of `compare` and `describe` on stored scores, beside a loop over statsmodels.

    python benchmarks/compare_speed.py --data DIR [--rows N]

The texts are those of DIR/meld/train.csv, repeated. The scores on Empath's 194 categories are
random, so no encoder runs; `compare` still counts the terms in every text. The loop fits up to
three regressions per category, as `compare` does, and is timed on 10 categories and extrapolated.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import statsmodels.api as sm

from lexprism import ScoredCorpus, Scorer, compare, describe
from lexprism.corpus import open_corpus
from lexprism.scoring.batches import ScoreArrays
from lexprism.scoring.scale import STANDARD_SCALE
from lexprism.scoring.scored_metadata import ScorerRecord

LOOP_CATEGORY_COUNT = 10
DESIGNS = {  # the arguments of compare, and the regressors of the loop
    "Two groups": ({"outcome": "arm", "independent": True}, ["arm"]),
    "Numeric outcome, two covariates": (
        {"outcome": "mood", "covariates": ["age", "arm"], "independent": True},
        ["mood", "age", "arm"],
    ),
    "2,000 people, one covariate": (
        {"outcome": "arm", "covariates": "age", "cluster": "person"},
        ["arm", "age"],
    ),
    "Within people": ({"outcome": "mood", "cluster": "person"}, ["mood", "mean_mood"]),
    "Moderator": (
        {"outcome": "mood", "moderator": "arm", "cluster": "person"},
        ["interaction", "mood", "arm", "mean_mood"],
    ),
}


def measure_cpu_time(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def build_scored_corpus(data_directory: Path, row_count: int) -> ScoredCorpus:
    rng, categories = np.random.default_rng(0), Scorer(method="count").categories
    texts = pl.read_csv(data_directory / "meld" / "train.csv")["text"]
    person = rng.integers(2000, size=row_count)
    frame = pl.DataFrame(
        {
            "text": texts.gather(np.arange(row_count) % len(texts)),
            "person": person,
            "arm": person % 2,
            "age": rng.integers(18, 80, 2000)[person],
            "mood": rng.normal(size=row_count),
        }
    )
    corpus = open_corpus(frame)
    scores = rng.standard_normal((row_count, len(categories)), np.float32)
    record = ScorerRecord(categories, STANDARD_SCALE, arguments={"lexicon": "empath"})
    return ScoredCorpus(
        corpus, arrays=ScoreArrays(corpus.word_counts, scores), stored_records=(record,)
    )


def fit_loop(scored: ScoredCorpus, designs: list[np.ndarray], is_clustered: bool) -> None:
    groups = {"groups": scored.corpus.frame["person"].to_numpy()}
    options = {"cov_type": "cluster", "cov_kwds": groups} if is_clustered else {"cov_type": "HC2"}
    for scores in scored.scores.T[:LOOP_CATEGORY_COUNT]:
        for design in designs:
            sm.OLS(scores, design).fit(**options).conf_int()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=100_000)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    scored = build_scored_corpus(arguments.data, arguments.rows)
    frame = scored.corpus.frame.with_columns(
        mean_mood=pl.col("mood").mean().over("person"), interaction=pl.col("mood") * pl.col("arm")
    )
    lengths = np.maximum(scored.corpus.word_counts, 1)
    factor = len(scored.categories) / LOOP_CATEGORY_COUNT
    compare(scored.filter(pl.col("person") < 50), "arm", independent=True)  # loads the lexicon
    print("| Analysis | lexprism | Loop of three fits | Loop of one fit |\n|---|--:|--:|--:|")
    for name, (options, regressors) in DESIGNS.items():
        seconds = measure_cpu_time(partial(compare, scored, **options))
        design = sm.add_constant(frame.select(regressors).to_numpy())
        adjusted = np.column_stack([design, np.log1p(lengths), 1 / lengths])
        complete, minimal = (
            factor * measure_cpu_time(partial(fit_loop, scored, designs, "cluster" in options))
            for designs in ([design, adjusted, design], [design])
        )
        print(f"| {name} | {seconds:.1f} s | {complete:.1f} s | {minimal:.1f} s |", flush=True)
    seconds = measure_cpu_time(partial(describe, scored, group_by="arm", reliability=False))
    print(f"| `describe --group-by --no-reliability` | {seconds:.1f} s | | |")


if __name__ == "__main__":
    main()
