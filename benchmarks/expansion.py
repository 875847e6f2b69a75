"""Given five of an Empath category's terms, how many of the top 50 suggestions are in it?

python benchmarks/expansion.py [--models NAME...]

The ranking was tuned on Empath's 1st, 3rd, 5th... categories, and is measured on the others.
"""

import argparse

import numpy as np

from lexprism import Lexicon
from lexprism.analysis.workbench.expansion import expand
from lexprism.analysis.workbench.word_space import VOCABULARY_SIZE
from lexprism.encoders.vocabulary import load_common_words

SEEDS, TOP = 5, 50


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["all-mpnet-base-v2", "all-MiniLM-L6-v2"])
    options = parser.parse_args()
    rng = np.random.default_rng(1)
    vocabulary = set(load_common_words(VOCABULARY_SIZE))
    trials = []
    for category in Lexicon.load("empath").categories[1::2]:
        seeds = rng.choice(list(category.terms), SEEDS, replace=False).tolist()
        trials.append((seeds, set(category.terms) - set(seeds)))
    reachable = np.array([len(held_out & vocabulary) for _, held_out in trials])
    print(f"| Suggestions | Of the top {TOP} (95% interval) | Of the top 10 |\n|---|---|---|")
    for model in options.models:
        hits = np.array(
            [
                [term in held_out for term in expand(seeds, top=TOP, model=model).terms]
                for seeds, held_out in trials
            ]
        )
        hit_counts = hits.sum(axis=1)
        margin = 1.96 * hit_counts.std(ddof=1) / np.sqrt(len(hit_counts))
        top_10_count = hits[:, :10].sum(axis=1).mean()
        print(
            f"| {model} | {hit_counts.mean():.1f} ± {margin:.1f} | {top_10_count:.1f} |", flush=True
        )
    chance = reachable.mean() / VOCABULARY_SIZE
    print(f"| Random words | {TOP * chance:.1f} | {10 * chance:.1f} |")
    upper_bounds = [np.minimum(reachable, top).mean() for top in (TOP, 10)]
    print(
        f"| The most that the vocabulary allows | {upper_bounds[0]:.1f} | {upper_bounds[1]:.1f} |"
    )


if __name__ == "__main__":
    main()
