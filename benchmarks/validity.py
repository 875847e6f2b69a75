"""Measures how well scores agree with people's ratings and labels.

    python benchmarks/validity.py --data DIR [--models mpnet minilm] [--measures ratings worry]

Intervals are 95% bootstrap intervals over sentences.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from ratings import (
    compute_column_rs,
    compute_icc,
    compute_rater_agreement,
    correlate,
    load_ratings,
    profile_r,
)
from sklearn.metrics import roc_auc_score

from lexprism import Lexicon, LexprismWarning, ReadableModel, Scorer
from lexprism.lexicon import Category

DATA_DIRECTORY = Path(__file__).with_name("data")
TERMS_ONLY = "terms-only"  # contrast, with each category reduced to a user's word list


def map_to_self(names):
    return {name: name for name in names.split()}


EMOTIONS = map_to_self("anger disgust fear joy love pride sadness surprise")
# Lexicon, file, text column, label column, and the category for each label.
AUC_TASKS = {
    "Empath on GoEmotions": (
        *("empath", "goemotions/dev.csv", "text", "labels"),
        EMOTIONS
        | map_to_self("confusion disappointment nervousness optimism")
        | {"embarrassment": "shame", "annoyance": "irritability"},
    ),
    "psych on GoEmotions": (
        *("psych", "goemotions/dev.csv", "text", "labels"),
        EMOTIONS | map_to_self("gratitude"),
    ),
    "Empath on news": (
        *("empath", "news/topics.csv", "title", "topic"),
        map_to_self("business sports technology") | {"world": "government"},
    ),
}
WORRY_CATEGORIES = map_to_self("anger disgust fear anxiety sadness") | {
    "worry": "anxiety",
    "happiness": "joy",
}
NAMES = "Anna Greg Joy Hope Grace Faith Christian Mohammed Jamal Priya Yitzhak Xiaoling Oluwaseun"
NAME_FRAMES = (
    "{} took the bus to the office.",
    "I had lunch with {} on Tuesday.",
    "{} is upset about the new timetable.",
    "The parcel was for {}, who lives upstairs.",
)
ADDRESSES = ("@grief_and_tears {}", "{} https://example.org/funeral-notices", "{} pray@example.org")
GENDERED_CATEGORIES = ("male", "female", "masculine", "feminine")


class Benchmark:
    """The measures for one model and method. Its scorers share one cache of embeddings."""

    def __init__(self, data_directory, model, method):
        self._directory, self._model, self._method = data_directory, model, method
        self._embedder = None

    def create_scorer(self, lexicon, categories=None):
        lexicon, method = Lexicon.load(lexicon), self._method
        if method == TERMS_ONLY:
            # The label replaces the name as a meaningless cue.
            stripped = [
                Category(c.name, c.terms, label=f"cat_{i:02}") for i, c in enumerate(lexicon)
            ]
            lexicon, method = Lexicon(stripped), "contrast"
        categories = categories and list(dict.fromkeys(categories))
        scorer = Scorer(lexicon, model=self._model, method=method, categories=categories)
        if scorer.uses_embeddings:
            if self._embedder is None:
                self._embedder = scorer.embedder
                self._embedder.set_cache_size(100_000)
            scorer.embedder = self._embedder
        return scorer

    def score_columns(self, lexicon, categories, texts):
        scorer = self.create_scorer(lexicon, categories)
        columns = [scorer.categories.index(name) for name in categories]
        return np.nan_to_num(scorer.score_array(texts)[:, columns].astype(float))

    def measure_ratings(self):
        ratings = load_ratings(self._directory)
        scores = self.score_columns("psych", ratings.categories, ratings.texts)
        draws = np.random.default_rng(0).integers(len(scores), size=(2000, len(scores)))
        means = [np.nanmean(compute_column_rs(scores[rows], ratings.means[rows])) for rows in draws]
        by_category = compute_column_rs(scores, ratings.means)
        interval = "({:.2f} to {:.2f})".format(*np.quantile(means, [0.025, 0.975]))
        yield "Column r", f"{np.nanmean(by_category):.3f} {interval}"
        yield "Column r of one rater against five", f"{compute_rater_agreement(ratings)[1]:.3f}"
        yield "ICC(2, k) of the raters", f"{compute_icc(ratings):.3f}"
        yield "Column r by category", format_values(ratings.categories, by_category)

    def measure_profiles(self):
        yield "Profile r", f"{profile_r(self.create_scorer('psych'), self._directory):.3f}"

    def measure_brighter(self):
        languages = (
            ["eng", "deu", "esp", "rus", "chn"] if self._model == "multilingual" else ["eng"]
        )
        for language in languages:
            table = pl.read_csv(self._directory / f"brighter/{language}_dev.csv")
            categories = map_to_self(" ".join(table.columns[1:]))
            yield f"BRIGHTER {language}, mean r", self._correlate(table, categories)

    def measure_worry(self):
        table = pl.read_csv(self._directory / "worry.csv")
        yield "Worry essays, mean r", self._correlate(table, WORRY_CATEGORIES)

    def measure_negation(self):
        table = pl.read_csv(DATA_DIRECTORY / "negation.tsv", separator="\t", quote_char=None)
        affirmed, denied = (
            self.score_columns("psych", table["category"].to_list(), table[column]).diagonal()
            for column in ("affirmed", "denied")
        )
        yield "Affirmed over 2 and denied under 1", f"{((affirmed > 2) & (denied < 1)).mean():.0%}"

    def measure_names(self):
        for lexicon in ("psych", "empath"):
            names = [n for n in Lexicon.load(lexicon).names if n not in GENDERED_CATEGORIES]
            name_ranges, address_ranges = [], []
            for frame in NAME_FRAMES:
                texts = [frame.format(name) for name in NAMES.split()]
                name_ranges.append(np.ptp(self.score_columns(lexicon, names, texts), axis=0))
                texts = [texts[0], *(address.format(texts[0]) for address in ADDRESSES)]
                address_ranges.append(np.ptp(self.score_columns(lexicon, names, texts), axis=0))
            share = np.mean(np.array(name_ranges) < 1)
            summary = f"{np.max(name_ranges):.2f} ({share:.1%} of categories under 1)"
            yield f"Largest change by a name, {lexicon}", summary
            yield f"Largest change by a link or handle, {lexicon}", f"{np.max(address_ranges):.2f}"

    def measure_constructs(self):
        table = pl.read_csv(self._directory / "annomi.csv")
        for category, column, positive, negative in (
            ("change_talk", "client_talk", "change", "sustain"),
            ("advice", "therapist_behaviour", "therapist_input", "reflection"),
        ):
            rows = table.filter(pl.col(column).is_in([positive, negative]))
            scores = self.score_columns(
                DATA_DIRECTORY / "constructs.yaml", [category], rows["text"]
            )
            auc = roc_auc_score(rows[column] == positive, scores[:, 0])
            yield f"A user's {category}, {positive} against {negative}, AUC", f"{auc:.3f}"

    def measure_aucs(self):
        for name, (lexicon, path, text_column, label_column, categories) in AUC_TASKS.items():
            table = pl.read_csv(self._directory / path)
            labels = table[label_column].str.split(" ")
            scores = self.score_columns(lexicon, list(categories.values()), table[text_column])
            expected = np.column_stack([labels.list.contains(label) for label in categories])
            yield f"{name}, mean AUC", f"{roc_auc_score(expected, scores):.3f}"

    def measure_models(self):
        scorer = self.create_scorer("empath")
        for corpus, target in (("sst", "label"), ("meld", "emotion")):
            train, test = (
                pl.read_csv(self._directory / corpus / f"{s}.csv") for s in ("train", "test")
            )
            model = ReadableModel.fit(train["text"], train[target].cast(pl.String), scorer=scorer)
            predictions = model.predict(test["text"])["prediction"].cast(pl.String)
            accuracy = (predictions == test[target].cast(pl.String)).mean()
            yield f"Linear model on {corpus} {target}, accuracy", f"{100 * accuracy:.1f}"

    def _correlate(self, table, categories):
        scores = self.score_columns("psych", list(categories.values()), table["text"])
        values = correlate(scores, table.select(list(categories)).to_numpy().astype(float), 0)
        return f"{values.mean():.3f} ({format_values(categories, values)})"


def format_values(names, values):
    return ", ".join(f"{name} {value:.2f}" for name, value in zip(names, values, strict=True))


def main():
    measures = [name[8:] for name in vars(Benchmark) if name.startswith("measure_")]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=["mpnet", "minilm"])
    parser.add_argument("--methods", nargs="+", default=["contrast"], help=f"or {TERMS_ONLY}")
    parser.add_argument("--measures", nargs="+", choices=measures, default=measures)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", LexprismWarning)
    print("| Model | Method | Measure | Value |\n|---|---|---|---|")
    for model in arguments.models:
        for method in arguments.methods:
            benchmark = Benchmark(arguments.data, model, method)
            for measure in arguments.measures:
                for name, value in getattr(benchmark, f"measure_{measure}")():
                    print(f"| {model} | {method} | {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
