"""`lexprism score` on large corpora: memory, time outside the encoder, long texts and Ray.

python benchmarks/scale.py --data DIR memory --rows 100000 [--format csv] [--reference] [OPTION...]
python benchmarks/scale.py --data DIR share|engines|length|reuse --rows 40000 [--model NAME]

Further options go to `lexprism score`. It needs Linux or macOS.
"""

import argparse
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from process import measure

from lexprism.tables import read_table, write_batches

# Runs the command line and prints the seconds spent in the encoder.
TIMED_PROGRAM = """
import atexit, time
from lexprism.cli import main
from lexprism.scoring import embedder
embed_documents, durations = embedder.embed_documents, []
def embed_timed(*arguments):
    start = time.perf_counter()
    result = embed_documents(*arguments)
    durations.append(time.perf_counter() - start)
    return result
embedder.embed_documents = embed_timed
atexit.register(lambda: print(sum(durations)))
main()
"""


def write_corpus(data, path, rows):
    """Write Reddit comments, each made distinct by its number."""
    texts = read_table(data / "goemotions/train.csv")["text"]

    def iter_batches():
        for start in range(0, rows, 50_000):
            numbers = np.arange(start, min(start + 50_000, rows))
            frame = pl.DataFrame({"id": numbers, "person": numbers % 500, "arm": numbers % 2})
            frame = frame.with_columns(text=texts[numbers % len(texts)])
            yield frame.with_columns(text=pl.format("{} {}", "text", "id"))

    write_batches(iter_batches(), path)
    return path


def run_command(*arguments, program=("-m", "lexprism")):
    """Return wall seconds, peak memory in MB, and the printed numbers followed by CPU seconds."""
    seconds, peak, output_lines = measure(sys.executable, *program, "score", *arguments)
    return seconds, peak, list(map(float, output_lines))


def measure_memory(options, directory, score_options):
    peaks = []
    for rows in (options.rows, 10 * options.rows):
        source = write_corpus(options.data, directory / f"posts.{options.format}", rows)
        inputs = [source]
        if options.reference:
            inputs = [write_corpus(options.data, directory / "few.csv", 10), "--reference", source]
        seconds, peak, _ = run_command(
            *inputs, "-o", directory / f"scores.{options.format}", *score_options
        )
        print(f"{rows:,} rows: {seconds:.1f} s, {peak:.0f} MB")
        peaks.append(peak)
    print(f"ratio of peaks: {peaks[1] / peaks[0]:.2f}")


def measure_share(options, directory, score_options):
    source = write_corpus(options.data, directory / "posts.csv", options.rows)
    seconds, _, (encoder_seconds, _) = run_command(
        source, "-o", directory / "scores.csv", *score_options, program=("-c", TIMED_PROGRAM)
    )
    overhead = 1 - encoder_seconds / seconds
    print(f"{options.rows:,} rows: {seconds:.1f} s, {overhead:.1%} outside the encoder")


def measure_engines(options, directory, score_options):
    """Each engine's fixed cost (a run of ten rows) and its speed after that."""
    small_source = write_corpus(options.data, directory / "few.csv", 10)
    source = write_corpus(options.data, directory / "posts.csv", options.rows)
    for engine in options.engines:
        output = ["-o", directory / f"{engine}.parquet", "--engine", engine, *score_options]
        startup_seconds, seconds = (
            run_command(small_source, *output)[0],
            run_command(source, *output)[0],
        )
        print(
            f"{engine}: {startup_seconds:.1f} s for 10 rows, {seconds:.1f} s for {options.rows:,}"
        )
    if len(options.engines) == 2:
        local, ray = (read_table(directory / f"{e}.parquet")[:, 4:] for e in options.engines)
        print(f"largest difference in a score: {np.abs((local - ray).to_numpy()).max()}")


def measure_length(options, directory, score_options):
    """One text of 5 and 50 times `--rows` characters, and one without spaces of 1 and 10."""
    prose = " ".join(read_table(options.data / "imdb/train.csv")["text"])
    prose += " ".join(read_table(options.data / "imdb/test.csv")["text"])
    for name, text, size in [("prose", prose, 5), ("no spaces", "".join(prose.split()), 1)]:
        for characters in (size * options.rows, 10 * size * options.rows):
            (directory / "long.txt").write_text(text[:characters], encoding="utf-8")
            _, peak, (cpu,) = run_command(
                directory / "long.txt", "-o", directory / "scores.csv", *score_options
            )
            print(f"{name}, {characters:,} characters: {cpu:.1f} s of CPU, {peak:.0f} MB")


def measure_reuse(options, directory, score_options):
    """Compare the CPU time of `compare` on a scored table with that of scoring it."""
    source = write_corpus(options.data, directory / "posts.csv", options.rows)
    run_command(
        write_corpus(options.data, directory / "warm.csv", 10),
        "-o",
        directory / "w.csv",
        *score_options,
    )
    for suffix in ("parquet", "csv"):
        scores = directory / f"scores.{suffix}"
        _, _, (score_seconds,) = run_command(source, "-o", scores, *score_options)
        command = ("compare", scores, "--outcome", "arm", "-o", directory / "effects.csv")
        compare_seconds = float(measure(sys.executable, "-m", "lexprism", *command)[2][-1])
        print(
            f"{suffix}: score {score_seconds:.2f} s of CPU, compare {compare_seconds:.2f} s, "
            f"ratio {compare_seconds / score_seconds:.2f}"
        )


def main():
    measures = {
        "memory": measure_memory,
        "share": measure_share,
        "engines": measure_engines,
        "length": measure_length,
        "reuse": measure_reuse,
    }
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--format", default="csv")
    parser.add_argument("--reference", action="store_true", help="grow the reference corpus")
    parser.add_argument("--engines", nargs="+", default=["local", "ray"])
    options, score_options = parser.parse_known_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as directory:
        measures[options.measure](options, Path(directory), score_options)


if __name__ == "__main__":
    main()
