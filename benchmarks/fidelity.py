"""Agreement of `fast` with `exact`, on texts that were not used for calibration.

python benchmarks/fidelity.py --data DIR
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from lexprism import Scorer
from lexprism.encoders import l2_normalize

CORPORA = {
    "MELD turns": ("meld/test.csv", 1000),
    "SST sentences": ("sst/test.csv", 400),
    "IMDb reviews": ("imdb/test.csv", 100),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=["mpnet", "minilm"])
    parser.add_argument("--fraction", type=float, default=1.0, help="of the usual number of texts")
    parser.add_argument("--method", default="contrast")
    arguments = parser.parse_args()
    print("| Model | Texts | Cosine, mean | Cosine, worst | Lowest r: empath | psych |")
    print("|---|---|---|---|---|---|")
    for model in arguments.models:
        pairs = [
            [
                Scorer(lexicon, model=model, precision=precision, method=arguments.method)
                for precision in ("fast", "exact")
            ]
            for lexicon in ("empath", "psych")
        ]
        for name, (file, size) in CORPORA.items():
            texts = pl.read_csv(arguments.data / file)["text"]
            texts = texts.sample(round(size * arguments.fraction), seed=0)
            embeddings = [scorer.embed(texts) for scorer in pairs[0]]
            cosines = np.prod([l2_normalize(result.vectors) for result in embeddings], axis=0).sum(
                axis=1
            )
            lowest = []
            for pair in pairs:
                fast, exact = map(
                    Scorer.score_embeddings, pair, embeddings, [texts] * 2, strict=False
                )
                lowest.append(np.corrcoef(fast.T, exact.T).diagonal(fast.shape[1]).min())
            figures = " | ".join(f"{x:.4f}" for x in (cosines.mean(), cosines.min(), *lowest))
            print(f"| {model} | {len(texts):,} {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
