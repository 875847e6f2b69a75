"""Rows per CPU second for reading and writing each format, and for scoring with `count`.

python benchmarks/files.py --data DIR [--rows 1000000] [--formats csv parquet ...]
"""

import argparse
import tempfile
import time
import warnings
from pathlib import Path

from scale import write_corpus

from lexprism import Scorer
from lexprism.tables import append_columns, clean_texts, open_table, write_batches

MAX_WRITTEN_BATCHES = 25


def measure_cpu_seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def print_rate(label, row_count, seconds):
    print(f"{label}: {row_count / max(seconds, 1e-9):,.0f} rows/s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", default=["csv", "parquet", "jsonl"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    scorer = Scorer(method="count")
    with tempfile.TemporaryDirectory() as directory:
        for suffix in options.formats:
            path = write_corpus(options.data, Path(directory, f"posts.{suffix}"), options.rows)
            seconds = measure_cpu_seconds(lambda path: open_table(path).rows, path)
            print_rate(f"read {suffix}", options.rows, seconds)
        table = open_table(path)
        for label, function in [("clean", clean_texts), ("count", scorer.score)]:
            seconds = sum(measure_cpu_seconds(function, batch["text"]) for batch in table.batches())
            print_rate(label, options.rows, seconds)
        batch = table.head(4096)
        scored = append_columns(batch, scorer.score(batch["text"]))
        batches = [scored] * min(MAX_WRITTEN_BATCHES, options.rows // scored.height)
        for suffix in ["csv", "parquet", "jsonl", "xlsx", "sav", "dta"]:
            seconds = measure_cpu_seconds(write_batches, batches, Path(directory, f"out.{suffix}"))
            print_rate(f"write {suffix}", len(batches) * scored.height, seconds)


if __name__ == "__main__":
    main()
