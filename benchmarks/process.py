"""Whole processes: `lexprism score` beside the `sentecon` package, and the first run.

    uv venv peer && uv pip install --python peer sentecon
    python benchmarks/process.py --data DIR --peer peer/bin/python

Both use MPNet and Empath, and no download is timed. The runs alternate, and the median is
reported. It needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

# A child's peak memory starts from its parent's, so a small process launches it.
MEASURE_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime)
print(used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def measure(*command, **environment):
    """Return wall seconds, peak memory in MB, and the output lines followed by CPU seconds."""
    start = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-c", MEASURE_SCRIPT, *map(str, command)],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    if result.returncode:
        sys.exit(result.stderr)
    *printed, peak = result.stdout.splitlines()
    return time.perf_counter() - start, float(peak), printed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peer", required=True, help="the peer's Python")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    sentences = pl.read_csv(arguments.data / "sst" / "test.csv").select("text")
    worker = Path(__file__).parent / "peers" / "sentecon_package.py"
    with tempfile.TemporaryDirectory() as directory:
        source, output = Path(directory, "in.csv"), Path(directory, "out.csv")
        command = (sys.executable, "-m", "lexprism", "score", source, "-o", output)
        cache = {"LEXPRISM_CACHE": str(Path(directory, "cache"))}
        sentences.head(1).write_csv(source)
        measure(*command)  # each downloads its model, if it has to
        measure(arguments.peer, worker, source, output)
        print("First run: {:.1f} s, {:.0f} MB\n".format(*measure(*command, **cache)))
        print("| Sentences | lexprism | `sentecon` | Ratio |\n|---|---|---|---|")
        for size in (1, 400):
            sentences.head(size).write_csv(source)
            rounds = [
                measure(*command, **cache)[:2]
                + measure(arguments.peer, worker, source, output, HF_HUB_OFFLINE="1")[:2]
                for _ in range(arguments.rounds)
            ]
            medians = np.median(rounds, axis=0)
            times = "{:.2f} s, {:.0f} MB | {:.1f} s, {:.0f} MB".format(*medians)
            print(f"| {size} | {times} | {medians[2] / medians[0]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
