"""Each command as a whole process, and each Python entry point, on 1, 1,000 and 100,000 rows.

    python benchmarks/commands.py --data DIR [--only PATTERN]

A row is half of one EmoBank sentence and half of another, so the rows are distinct. The model is
MiniLM, the lexicon Empath, and caches are warm. What analyses scores uses `count`, so that the
encoder doesn't hide its cost.
"""

import argparse
import re
import shlex
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import spacy
from lexprism.load_scorer import METHODS
from process import measure

from lexprism import LexprismWarning, ReadableModel, Scorer, compare, define
from lexprism.integrations.sklearn import LexiconTransformer
from lexprism.senses import define_table

ALL_SIZES, ONE_ROW, LARGE_SIZES = (1, 100_000), (1, 1), (1000, 100_000)
MINILM_OPTION, COUNT_OPTION = "--model minilm", "--method count"

# Each command, and the minimum and maximum row count that it is run on.
COMMANDS = {
    "--help": ONE_ROW,
    **{f"score IN -o OUT.csv --method {method} {MINILM_OPTION}": ALL_SIZES for method in METHODS},
    f"score IN -o OUT.csv --embeddings EMBEDDINGS {MINILM_OPTION}": ALL_SIZES,
    **{
        f"score IN -o OUT.{suffix} {COUNT_OPTION}": ALL_SIZES
        for suffix in ("parquet", "jsonl", "xlsx")
    },
    f"score IN -o OUT.csv --by sentence {COUNT_OPTION}": ALL_SIZES,
    f"score IN -o OUT.csv --group-by person {COUNT_OPTION}": ALL_SIZES,
    **{f"explain TEXT --method {method} {MINILM_OPTION}": ONE_ROW for method in METHODS},
    f"compare IN --outcome group --cluster person -o OUT.html {COUNT_OPTION}": LARGE_SIZES,
    f"fit IN --target group -o MODEL {COUNT_OPTION}": LARGE_SIZES,
    "predict MODEL IN -o OUT.csv": ALL_SIZES,
    "lexicon show empath": ONE_ROW,
    "lexicon convert empath OUT.csv": ONE_ROW,
    f"lexicon validate IN {COUNT_OPTION}": LARGE_SIZES,
    f"lexicon audit empath --corpus IN --no-senses {MINILM_OPTION}": ALL_SIZES,
    f"lexicon expand angry furious --corpus IN {MINILM_OPTION}": ALL_SIZES,
    "define bass TEXT": ONE_ROW,
    f"define --input IN -o OUT.csv {MINILM_OPTION}": ALL_SIZES,
    "xsense dimensions bass": ONE_ROW,
}
TEXT = "We caught two bass before noon, and I was over the moon."


def build_entry_points():
    """Return each entry point's sizes, and a loader that returns the function to time."""
    counter = Scorer(method="count")

    def load_scorer(method, call):
        scorer = Scorer(model="minilm", method=method)
        getattr(scorer, call)("Ready.")
        return lambda rows: getattr(scorer, call)(rows["text"] if call == "score" else TEXT)

    def load_model():
        model = ReadableModel.fit(["I hate it!", "Fine."] * 20, [1, 0] * 20, scorer=counter)
        return lambda rows: model.predict(rows["text"])

    def load_transformer():
        transformer = LexiconTransformer(method="count").fit(["Ready."])
        return lambda rows: transformer.transform(rows["text"])

    def load_pipeline():
        nlp = spacy.blank("en")
        nlp.add_pipe("lexprism", config={"method": "count"})
        return lambda rows: sum(1 for _ in nlp.pipe(rows["text"]))

    return {
        **{f"Scorer.score, {m}": (ALL_SIZES, partial(load_scorer, m, "score")) for m in METHODS},
        **{f"Scorer.explain, {m}": (ONE_ROW, partial(load_scorer, m, "explain")) for m in METHODS},
        "compare": (LARGE_SIZES, lambda: partial(compare, outcome="group", scorer=counter)),
        "ReadableModel.fit": (
            LARGE_SIZES,
            lambda: lambda rows: ReadableModel.fit(rows["text"], rows["group"], scorer=counter),
        ),
        "ReadableModel.predict": (ALL_SIZES, load_model),
        "LexiconTransformer.transform": (ALL_SIZES, load_transformer),
        "nlp.pipe": (ALL_SIZES, load_pipeline),
        "define": (ONE_ROW, lambda: lambda rows: define("bass", TEXT)),
        "define_table": (ALL_SIZES, lambda: partial(define_table, model="minilm")),
    }


def build_rows(data, rows):
    split = [text.split() for text in pl.read_csv(data / "emobank.csv")["text"]]
    halves = [(" ".join(w[: len(w) // 2]), " ".join(w[len(w) // 2 :])) for w in split if len(w) > 3]
    pairs = np.random.default_rng(rows).integers(len(halves), size=(rows, 2))
    texts = [f"{halves[first][0]} {halves[second][1]}" for first, second in pairs]
    text, row = pl.col("text"), pl.int_range(pl.len())
    angry = (text.str.contains("(?i)hate|kill|angry|!|war") | (row % 20 == 0)).cast(pl.Int8)
    return pl.DataFrame({"text": texts}).with_columns(
        person=row % 500,
        group=angry,
        anger=angry,
        word=text.str.extract(r" ([a-z]{4,}) "),
        sentence=text,
    )


def time_command(line, rows, directory):
    file_names = {
        "IN": f"{rows}.csv",
        "EMBEDDINGS": f"{rows}.parquet",
        "MODEL": "model",
        "OUT": "out",
    }
    expanded_line = re.sub(
        "|".join(file_names), lambda match: str(directory / file_names[match[0]]), line
    )
    arguments = [TEXT if word == "TEXT" else word for word in shlex.split(expanded_line)]
    if "EMBEDDINGS" in line or "define" in line or rows <= 1000:  # once to fill files and caches
        measure(sys.executable, "-m", "lexprism", *arguments)
    return measure(sys.executable, "-m", "lexprism", *arguments)[0]


def time_call(load, table):
    call = load()
    start = time.perf_counter()
    call(table)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rows", type=int, nargs="+", default=[1, 1000, 100_000])
    parser.add_argument("--only", default="", help="a pattern for the lines to run")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", LexprismWarning)
    tables = {rows: build_rows(arguments.data, rows) for rows in arguments.rows}

    def print_row(label, sizes, seconds, digits):
        cells = (f"{seconds(n):.{digits}f}" if sizes[0] <= n <= sizes[1] else "" for n in tables)
        print(f"| `{label}` | {' | '.join(cells)} |", flush=True)

    def print_header(title):
        print(f"\n| {title}, seconds for rows: | {' | '.join(f'{n:,}' for n in tables)} |")
        print(f"|{'---|' * (len(tables) + 1)}")

    print_header("Command")
    with tempfile.TemporaryDirectory() as name:
        for rows, table in tables.items():
            table.write_csv(Path(name, f"{rows}.csv"))
        for line, sizes in COMMANDS.items():
            if re.search(arguments.only, line):
                label = line.removesuffix(f" {MINILM_OPTION}")
                print_row(label, sizes, partial(time_command, line, directory=Path(name)), 1)
    print_header("Python, once loaded")
    for label, (sizes, load) in build_entry_points().items():
        if re.search(arguments.only, label):
            load()(build_rows(arguments.data, 50 if sizes[1] > 1 else 1))
            print_row(label, sizes, lambda rows, load=load: time_call(load, tables[rows]), 3)


if __name__ == "__main__":
    main()
