"""How the contrast scale depends on a text's length, with and without the correction.

    python benchmarks/length.py --data DIR

The correction scales the mean of a text's windows back to length 1. A spread is a category's
standard deviation across texts, averaged over Empath's categories.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from lexprism import Scorer
from lexprism.text.segments import split_text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="mpnet")
    arguments = parser.parse_args()
    scorer = Scorer(model=arguments.model)
    passages = (Path(__file__).parent / "data" / "passages.txt").read_text("utf-8").splitlines()
    reviews = pl.read_csv(arguments.data / "imdb" / "train.csv")["text"]
    long = reviews.filter(reviews.str.count_matches(r"\S+") > 700).head(60).to_list()
    groups = {
        "Passages: first sentence": [split_text(text, "sentence")[0] for text in passages],
        "Passages: whole": passages,
        "Long reviews: first sentence": [split_text(text, "sentence")[0] for text in long],
        "Long reviews: first quarter": [split_text(text, 4)[0] for text in long],
        "Long reviews: whole": long,
    }
    print("| Texts | Tokens | Windows | Mean score | Spread, uncorrected | Spread |")
    print("|---|---|---|---|---|---|")
    for name, texts in groups.items():
        embeddings = scorer.embed(texts)
        scores = scorer.score_embeddings(embeddings, texts)
        normalized = scorer.anchors.apply(scorer.normalize_embeddings(embeddings))
        uncorrected = scores - normalized + scorer.anchors.apply(embeddings.vectors)
        spreads = np.std([uncorrected, scores], axis=1).mean(axis=1)
        print(
            f"| {name} | {embeddings.tokens.mean():.0f} | {embeddings.windows.mean():.1f} "
            f"| {scores.mean():.2f} | {spreads[0]:.2f} | {spreads[1]:.2f} |"
        )


if __name__ == "__main__":
    main()
