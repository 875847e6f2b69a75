"""Simulate the coverage and width of corrected intervals when score errors differ by group.

python benchmarks/constructs_coverage.py [--repetitions 1000]
"""

import argparse

import numpy as np
from scipy.stats import norm

from lexprism.analysis.prediction_powered import estimate_corrected_slope
from lexprism.errors import InputError

ROW_COUNT = 2000
SCENARIOS = {
    "ratings, 200 labels": {},
    "ratings, 50 labels": {"label_count": 50},
    "yes/no, 200 labels": {"threshold": 0.5},
    "rare yes/no, stratified": {"threshold": 1.8, "is_stratified": True},
    "rare yes/no, random": {"threshold": 1.8},
    "ratings, 20 people": {"cluster_count": 20},
}


def simulate(rng, label_count=200, threshold=None, is_stratified=False, cluster_count=None):
    """Return whether each of three intervals covers the true difference, and their width ratio."""
    clusters = np.arange(ROW_COUNT) % (cluster_count or ROW_COUNT)
    group = clusters % 2
    latent = 0.3 * group + rng.normal(size=ROW_COUNT)
    if cluster_count:
        latent += rng.normal(0, 0.3, cluster_count)[clusters]
    scores = latent + 0.4 * group + rng.normal(size=ROW_COUNT) * (0.4 + 0.3 * group)
    labels, truth = latent, 0.3
    if threshold is not None:
        labels, truth = (latent > threshold) * 1.0, norm.sf(threshold - 0.3) - norm.sf(threshold)
    weights = np.where(is_stratified & (scores > np.quantile(scores, 0.85)), 6.0, 1.0)
    probabilities = label_count * weights / weights.sum()
    sampled = np.where(rng.random(ROW_COUNT) < probabilities, labels, np.nan)
    options = {"probabilities": probabilities, "clusters": clusters}
    result = estimate_corrected_slope(group, scores, sampled, **options)
    # The uncorrected analysis treats calibrated scores as if they were labels.
    predictions = np.polyval(np.polyfit(scores, labels, 1), scores)
    naive = estimate_corrected_slope(group, predictions, predictions, clusters=clusters)
    return (
        result.low <= truth <= result.high,
        result.labels_only_low <= truth <= result.labels_only_high,
        naive.low <= truth <= naive.high,
        (result.high - result.low) / (result.labels_only_high - result.labels_only_low),
    )


def run_scenario(repetitions, **scenario):
    """Return the mean of `simulate` over seeded repetitions that the estimator accepts."""
    rng, results = np.random.default_rng(0), []
    while len(results) < repetitions:
        try:
            results.append(simulate(rng, **scenario))
        except InputError:
            continue
    return np.mean(results, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repetitions", type=int, default=1000)
    repetitions = parser.parse_args().repetitions
    print("| Scenario | Corrected | Labels alone | Scores alone | Width ratio |")
    for name, scenario in SCENARIOS.items():
        *coverages, ratio = run_scenario(repetitions, **scenario)
        print(f"| {name} | {' | '.join(f'{c:.1%}' for c in coverages)} | {ratio:.2f} |")
