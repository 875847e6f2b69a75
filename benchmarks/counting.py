"""The CPU time of `count` beside the `liwc` package, and its agreement with `contentcoder`.

python benchmarks/counting.py --data DIR [--lexicons NAME...] [--only speed|agreement]
"""

import argparse
import contextlib
import io
import re
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import liwc
import numpy as np
from contentcoder.ContentCoder import ContentCoder

from lexprism import Lexicon
from lexprism.lexicon import Matcher
from lexprism.lexicon.formats.writing import serialize_lexicon
from lexprism.tables import read_table

RUN_COUNT = 3
CORPORA = {"SST": "sst/train.csv", "GoEmotions": "goemotions/train.csv", "IMDb": "imdb/train.csv"}


def measure_cpu_time(function, *arguments):
    times = []
    for _ in range(RUN_COUNT):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def count_with_liwc(parse, texts):
    """Return a counter for each text. The package matches no phrases, and builds no table."""
    return [Counter(c for w in re.findall(r"\w+", t.lower()) for c in parse(w)) for t in texts]


def count_with_lexprism(fresh_matchers, texts):
    """Use a new matcher for each run, so that its token cache starts empty."""
    return fresh_matchers.pop().count(texts)


def measure_speed(lexicons, corpora):
    print(
        "| Lexicon | Texts | `liwc`, texts/s | lexprism, texts/s | Ratio |\n|---|---|---|---|---|"
    )
    for lexicon in lexicons:
        with tempfile.TemporaryDirectory() as directory:
            lexicon.save(path := Path(directory) / "lexicon.dic")
            path.write_text(re.sub(r"(?m)^\t+|^[^\t\n%]+\n", "", path.read_text()))  # no headings
            parse, _ = liwc.load_token_parser(path)
        for name, texts in corpora.items():
            liwc_time = measure_cpu_time(count_with_liwc, parse, texts)
            lexprism_time = measure_cpu_time(
                count_with_lexprism, [Matcher(lexicon) for _ in range(RUN_COUNT)], texts
            )
            print(
                f"| {lexicon.name} | {len(texts):,} {name} | {len(texts) / liwc_time:,.0f} "
                f"| {len(texts) / lexprism_time:,.0f} | {liwc_time / lexprism_time:.1f} |"
            )


def measure_agreement(lexicons, corpora):
    print(
        "| Lexicon | Texts | Same word count | Same counts in every category |\n|---|---|---|---|"
    )
    for lexicon in lexicons:
        with contextlib.redirect_stdout(io.StringIO()):
            table = serialize_lexicon(lexicon, "lexicon.dicx").decode()
            oracle = ContentCoder(dictString=table, dictFormat="2022")
        for name in ("SST", "GoEmotions"):
            texts = corpora[name][:1000]
            # Curly apostrophes are a stated difference.
            rows = [oracle.Analyze(text.replace("’", "'"), relativeFreq=False) for text in texts]
            word_counts, percentages = Matcher(lexicon).count(texts)
            expected = [[row[category] for category in lexicon.names] for row in rows]
            has_same_counts = np.isclose(percentages * word_counts[:, None] / 100, expected).all(
                axis=1
            )
            has_same_word_count = word_counts == [row["WC"] for row in rows]
            print(
                f"| {lexicon.name} | {len(texts):,} {name} | {has_same_word_count.mean():.1%} "
                f"| {has_same_counts.mean():.1%} |"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--lexicons", nargs="+", default=["empath", "psych"])
    parser.add_argument("--only", choices=["speed", "agreement"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    lexicons = [Lexicon.load(name) for name in options.lexicons]
    corpora = {
        name: read_table(options.data / file)["text"].drop_nulls().to_list()
        for name, file in CORPORA.items()
    }
    for name, measure in {"speed": measure_speed, "agreement": measure_agreement}.items():
        if options.only in (None, name):
            measure(lexicons, corpora)


if __name__ == "__main__":
    main()
