"""Are explanations faithful? Delete the words that they name, and see how far the score falls.

    python benchmarks/evidence.py --data DIR

Each text's strongest category is explained. Its top three words are deleted together, which is
not a deletion that the explanation has tried, and so are three words at random.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from lexprism import Scorer

CORPORA = {"GoEmotions comments": "goemotions/dev.csv", "News items": "news/topics.csv"}
DELETED, DRAWS = 3, 5


def delete_words(explanation, indexes):
    text = explanation.text
    for index in sorted(indexes, reverse=True):
        word = explanation.words[index]
        text = text[: word.start] + text[word.end :]
    return text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="mpnet")
    parser.add_argument("--texts", type=int, default=60)
    arguments = parser.parse_args()
    scorer, rng = Scorer(model=arguments.model), np.random.default_rng(0)
    print("| Texts | Score | Fall: top words | Fall: random words | Top words fall further |")
    print("|---|---|---|---|---|")
    for name, file in CORPORA.items():
        texts = pl.read_csv(arguments.data / file)["text"]
        lengths = texts.str.count_matches(r"\w+")
        rows = []
        for text in texts.filter(lengths.is_between(10, 40)).sample(arguments.texts, seed=0):
            explanation = scorer.explain(text, top=1)
            (evidence,) = explanation.categories
            choices = [np.argsort(evidence.contributions)[-DELETED:]]
            choices += [rng.permutation(len(explanation.words))[:DELETED] for _ in range(DRAWS)]
            remaining = scorer.score([delete_words(explanation, indexes) for indexes in choices])[
                evidence.name
            ]
            rows.append(
                (
                    evidence.score,
                    evidence.score - remaining[0],
                    evidence.score - remaining[1:].mean(),
                )
            )
        score, top, random = np.array(rows).T
        print(
            f"| {len(rows)} {name} | {score.mean():.2f} | {top.mean():.2f} | {random.mean():.2f} "
            f"| {(top > random).mean():.0%} |"
        )


if __name__ == "__main__":
    main()
