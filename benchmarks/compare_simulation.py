"""`compare` on simulated scores: its rate of false findings and its intervals' coverage.

    python benchmarks/compare_simulation.py [--repeats N] [--design SUBSTRING]

Each run has 400 independent categories. With no effect, they are corrected in families of 40, and
the families with any discovery are counted. With an effect, the 95% intervals that contain the
population's effect size are counted.
"""

import argparse
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl
from numpy.random import Generator
from scipy.stats import false_discovery_control

from lexprism import ScoredCorpus, compare
from lexprism.corpus import open_corpus
from lexprism.scoring.batches import ScoreArrays
from lexprism.scoring.scale import STANDARD_SCALE
from lexprism.scoring.scored_metadata import ScorerRecord

CATEGORY_COUNT = 400
FAMILY_SIZE = 40


@dataclass
class Sample:
    """Simulated columns and scores, the true effect size, and the arguments of `compare`."""

    columns: dict[str, np.ndarray]
    scores: np.ndarray
    truth: float | None
    options: dict[str, object] = field(default_factory=dict)
    prefix: str = ""


def draw_noise(rng: Generator, indices: np.ndarray) -> np.ndarray:
    """Return standard normal scores that are equal in rows with the same index."""
    return rng.normal(size=(indices.max() + 1, CATEGORY_COUNT))[indices]


def convert_to_r(ratio: float) -> float:
    return ratio / np.hypot(1, ratio)


def simulate_groups(rng: Generator, slope: float, sizes: tuple[int, int], sd: float = 1) -> Sample:
    x = np.repeat([0, 1], sizes)
    noise = draw_noise(rng, np.arange(len(x))) * np.where(x, sd, 1)[:, None]
    pooled_sd = np.sqrt(np.average([1, sd**2], weights=np.subtract(sizes, 1)))
    return Sample({"x": x}, slope * x[:, None] + noise, slope / pooled_sd)


def simulate_counts(rng: Generator, slope: float) -> Sample:
    x, rate = np.arange(300) % 2, 0.1
    counts = rng.poisson((rate + slope * x)[:, None], (len(x), CATEGORY_COUNT))
    return Sample({"x": x}, counts * 5.0, slope / np.sqrt(rate + slope / 2))


def simulate_correlation(rng: Generator, slope: float, covariate_count: int) -> Sample:
    covariates = rng.normal(size=(covariate_count, 100))
    x, names = covariates.sum(axis=0) + rng.normal(size=100), list("abc"[:covariate_count])
    scores = (slope * x + covariates.sum(axis=0))[:, None] + draw_noise(rng, np.arange(100))
    columns = {"x": x, **dict(zip(names, covariates, strict=True))}
    return Sample(columns, scores, convert_to_r(slope), {"covariates": names})


def simulate_people(rng: Generator, slope: float, sizes: list[int], is_numeric: bool) -> Sample:
    person = np.repeat(np.arange(len(sizes)), sizes)
    x = rng.normal(size=len(sizes)) if is_numeric else rng.permutation(len(sizes)) % 2
    noise = 0.6 * draw_noise(rng, person) + 0.8 * draw_noise(rng, np.arange(len(person)))
    truth = convert_to_r(slope) if is_numeric else slope
    return Sample({"x": x[person], "person": person}, slope * x[person, None] + noise, truth)


def simulate_schools(rng: Generator, slope: float) -> Sample:
    row = np.arange(16 * 5 * 4)
    columns = {"x": row // 20 % 2, "person": row // 4, "school": row // 20}
    noise = sum(draw_noise(rng, indices) for indices in (row, row // 4, row // 20)) / np.sqrt(3)
    scores = slope * columns["x"][:, None] + noise
    return Sample(columns, scores, slope, {"cluster": ["person", "school"]})


def simulate_within(rng: Generator, slope: float, is_moderated: bool) -> Sample:
    """Slopes vary between people, whose means are confounded with their mean predictor."""
    person = np.repeat(np.arange(40), rng.permutation([4, 6, 10, 30] * 10))
    level, change = rng.normal(size=40)[person], rng.normal(size=len(person))
    arm = person % 2 if is_moderated else np.ones(len(person))
    slopes = (slope * arm + 0.3 * is_moderated)[:, None] + 0.3 * draw_noise(rng, person)
    noise = draw_noise(rng, person) + draw_noise(rng, np.arange(len(person)))
    scores = slopes * change[:, None] + 2 * level[:, None] + noise
    truth = convert_to_r(slope * (0.5 if is_moderated else 1) / np.hypot(1, 0.3))
    columns = {"x": level + change, "person": person, "arm": arm}
    return Sample(columns, scores, truth, {"moderator": "arm"} if is_moderated else {})


def simulate_between(rng: Generator, slope: float) -> Sample:
    person = np.repeat(np.arange(40), 4)
    level = rng.normal(size=40)[person]
    noise = np.sqrt(0.75) * draw_noise(rng, person) + draw_noise(rng, np.arange(len(person)))
    columns = {"x": level + np.tile([-1.5, -0.5, 0.5, 1.5], 40), "person": person}
    return Sample(columns, slope * level[:, None] + noise, convert_to_r(slope), prefix="between_")


def simulate_outcomes(rng: Generator, slope: float) -> Sample:
    columns = {"x": rng.normal(size=100), "y": rng.normal(size=100), "z": np.arange(100) % 2}
    return Sample(columns, draw_noise(rng, np.arange(100)), None, {"outcome": list(columns)})


def simulate_length(rng: Generator, slope: float) -> Sample:
    """Scores depend on the group only through the length of the texts."""
    x = np.arange(200) % 2
    lengths = np.ceil(rng.lognormal(2.3 + 0.6 * x, 0.5)).astype(int)
    scores = 30 / lengths[:, None] + draw_noise(rng, np.arange(200))
    return Sample({"x": x, "text": np.array(["word " * n for n in lengths])}, scores, None)


UNEQUAL_SIZES = [40, 20, 10, 5, 5, 3, 3, 2] * 4
DESIGNS: dict[str, tuple[Callable[[Generator, float], Sample], float]] = {
    "Two groups of 30, d = 0.5": (partial(simulate_groups, sizes=(30, 30)), 0.5),
    "Two groups of 30, d = 2": (partial(simulate_groups, sizes=(30, 30)), 2),
    "15 texts against 285, with twice the SD": (partial(simulate_groups, sizes=(285, 15), sd=2), 1),
    "Counts that are mostly 0": (simulate_counts, 0.2),
    "Numeric outcome, r = .71": (partial(simulate_correlation, covariate_count=0), 1),
    "Three covariates": (partial(simulate_correlation, covariate_count=3), 0.4),
    "Groups of 3 people": (partial(simulate_people, sizes=[20] * 6, is_numeric=False), 1),
    "32 unequal people, groups": (
        partial(simulate_people, sizes=UNEQUAL_SIZES, is_numeric=False),
        1,
    ),
    "32 unequal people, numeric": (
        partial(simulate_people, sizes=UNEQUAL_SIZES, is_numeric=True),
        0.5,
    ),
    "People in 16 schools": (simulate_schools, 1),
    "Within people, varying slopes": (partial(simulate_within, is_moderated=False), 0.4),
    "Between people": (simulate_between, 0.5),
    "Moderator, varying slopes": (partial(simulate_within, is_moderated=True), 0.5),
    "Three outcomes": (simulate_outcomes, 0),
    "Groups that differ only in length": (simulate_length, 0),
}


def run_comparison(sample: Sample) -> pl.DataFrame:
    frame = pl.DataFrame({"text": ["word"] * len(sample.scores), **sample.columns})
    corpus = open_corpus(frame, text_column="text")
    # The offset puts half of the scores above the presence threshold.
    arrays = ScoreArrays(corpus.word_counts, (sample.scores + 2).astype(np.float32))
    record = ScorerRecord(tuple(f"c{index}" for index in range(CATEGORY_COUNT)), STANDARD_SCALE)
    scored = ScoredCorpus(corpus, arrays=arrays, stored_records=(record,))
    cluster = "person" if "person" in sample.columns else None
    options = {"outcome": "x", "cluster": cluster, "independent": not cluster, **sample.options}
    return compare(scored, **options).table


def list_false_findings(table: pl.DataFrame, sample: Sample) -> list[bool]:
    """Return whether each family has a discovery or, if lengths vary, the run has a finding."""
    if "text" in sample.columns:
        return [table["finding"].any()]
    p = table.sort("category")[f"{sample.prefix}p"].fill_null(1).to_numpy()
    families = p.reshape(CATEGORY_COUNT // FAMILY_SIZE, -1)
    return (false_discovery_control(families, axis=1).min(axis=1) <= 0.05).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=100, help="Runs with no effect.")
    parser.add_argument("--design", default="")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Design | False findings | Coverage |\n|---|--:|--:|")
    for index, (name, (simulate, slope)) in enumerate(DESIGNS.items()):
        if arguments.design not in name:
            continue
        rng, has_finding, coverage = np.random.default_rng(index), [], []
        for _ in range(arguments.repeats):
            table = run_comparison(sample := simulate(rng, 0))
            has_finding += list_false_findings(table, sample)
        for _ in range(arguments.repeats // 4 if slope else 0):
            table = run_comparison(sample := simulate(rng, slope))
            low, high = table[f"{sample.prefix}low"], table[f"{sample.prefix}high"]
            coverage.append(((low < sample.truth) & (high > sample.truth)).mean())
        covered = f"{np.mean(coverage):.1%}" if coverage else "–"
        print(f"| {name} | {np.mean(has_finding):.1%} | {covered} |", flush=True)


if __name__ == "__main__":
    main()
