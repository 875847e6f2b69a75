"""Throughput of default scoring beside sentence-transformers, in alternating rounds.

    uv venv peer && uv pip install --python peer "sentence-transformers[openvino]"
    python benchmarks/throughput.py --data DIR --peer peer/bin/python

lexprism is timed from texts to the finished table. The peer is timed on encoding alone, with the
whole published model, on texts already split into windows. Each round has new texts, and the
median round is reported. On a busy machine, pass --clock process_time, with LEXPRISM_THREADS=1
and OMP_NUM_THREADS=1, to compare CPU time.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import batched
from pathlib import Path

import numpy as np
import polars as pl

from lexprism import Scorer
from lexprism.encoders import load_encoder

# Each workload's file, texts per round, and texts per call.
WORKLOADS = {
    "SST sentences": ("sst/train.csv", 600, 600),
    "IMDb reviews": ("imdb/train.csv", 50, 50),
    "Calls of 32 sentences": ("sst/train.csv", 128, 32),
    "Calls of 8 sentences": ("sst/train.csv", 64, 8),
    "Calls of 1 sentence": ("sst/train.csv", 32, 1),
}
WORKER = Path(__file__).parent / "peers" / "sentence_transformers_worker.py"


def time_peer(peer, tokenizer, calls):
    windows = [[w.text for group in tokenizer.windows(texts) for w in group] for texts in calls]
    print(json.dumps(windows), file=peer.stdin, flush=True)
    return next(float(line.split()[1]) for line in peer.stdout if line.startswith("seconds "))


def time_scorer(model, calls, clock):
    scorer = Scorer(model=model)  # a new scorer has no cached embeddings
    scorer.score("Warm-up.")
    start = clock()
    for texts in calls:
        scorer.score(texts)
    return clock() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peer", default=sys.executable, help="the peer's Python")
    parser.add_argument("--backend", default="openvino", choices=["openvino", "onnx", "torch"])
    parser.add_argument("--clock", default="perf_counter", choices=["perf_counter", "process_time"])
    parser.add_argument("--models", nargs="+", default=["mpnet", "minilm"])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--fraction", type=float, default=1.0, help="of the usual number of texts")
    arguments = parser.parse_args()
    clock = getattr(time, arguments.clock)
    print("| Model | Workload | lexprism, texts/s | Peer, texts/s | Ratio (range) |")
    print("|---|---|---|---|---|")
    for model in arguments.models:
        encoder = load_encoder(model)
        command = [arguments.peer, WORKER, encoder.folder, arguments.backend, arguments.clock]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as peer:
            for name, (path, text_count, call_size) in WORKLOADS.items():
                text_count = max(1, round(text_count * arguments.fraction))
                corpus = pl.read_csv(arguments.data / path)["text"].unique(maintain_order=True)
                rounds = []
                for seed in range(arguments.rounds + 1):
                    texts = corpus.sample(text_count, seed=seed)
                    calls = [list(call) for call in batched(texts, call_size, strict=False)]
                    seconds = time_scorer(model, calls, clock)
                    rounds.append((seconds, time_peer(peer, encoder.tokenizer, calls)))
                rates = text_count / np.array(rounds[1:])  # the first round is a warm-up
                ratios = rates[:, 0] / rates[:, 1]
                rate, peer_rate = np.median(rates, axis=0)
                print(
                    f"| {model} | {name} | {rate:.1f} | {peer_rate:.1f} "
                    f"| {np.median(ratios):.2f} ({ratios.min():.2f} to {ratios.max():.2f}) |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
