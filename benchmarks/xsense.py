"""xSense's tables: the variants, the shipped model, withholding, word intrusion and examples.

    python benchmarks/xsense.py --data DIR --work DIR [PART...]

--data contains senses/oxford_valid.csv. Trained variants and their outputs are stored in --work,
so a second run only scores them.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from lexprism.encoders import load_encoder
from lexprism.encoders.vocabulary import load_common_words, load_vocabulary_vectors
from lexprism.senses.generation import MIN_FIT, compute_fits
from lexprism.senses.xsense import Model, Recipe, load_model, train
from lexprism.senses.xsense.architectures import ARCHITECTURES
from lexprism.senses.xsense.dimensions import measure_word_intrusion
from lexprism.senses.xsense.evaluation import (
    CONSTANT_DEFINITION,
    JUDGE_MODEL,
    EvaluationSet,
    Judge,
    exclude_seen,
    group_definitions,
)
from lexprism.senses.xsense.splits import hash_texts, sample_triples, split_triples
from lexprism.senses.xsense.triples import read_triples

TEST_SIZE = 1000
WITHHOLDING_SIZE = 120
MIN_JUDGE_COSINE = 0.5
"""A generated definition counts as fitting if the judge's cosine to the true one reaches this."""
SOURCES = ["wordnet", "semcor"]
PAPER_VARIANTS = ["SSS", "AAS", "TTS", "ATS", "TAS"]
PARTS = ["compare", "withholding", "intrusion", "examples"]
# The sentences of the paper's Tables 5 and 6.
EXAMPLES = [
    ("band", "He looked around and saw what he was looking for a band of thin electrical wire."),
    ("band", "In her spare time she performs as one of three vocalists in a band."),
    ("cool", "I closed my eyes again and imagined myself in a cool refreshing blue pool."),
    ("cool", "There is need to cool off our tempers and stop fanning the embers of dissent."),
    ("bow", "It was customary when they finished to bow as a sign of respect to their master."),
    ("bow", "Pat was wearing a black spandex long sleeved shirt with a thin thread tied in a bow"),
    (
        "bass",
        "Don't worry if all your bass have been what we call schoolie bass which are fish under "
        "two or three pounds.",
    ),
    ("tie", "I of course immediately asked him how many knots he could tie."),
]


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def load_test_sets(data_directory):
    """Return the three test sets, and the validation set that selects `MIN_FIT`."""
    triples = read_triples(SOURCES)
    split, definitions = split_triples(triples), group_definitions(triples)
    used = hash_texts(triple.sentence for triple in split.training + split.validation)
    is_new = ~np.isin(hash_texts(triple.sentence for triple in triples), used)
    held_out = [triples[row] for row in np.flatnonzero(is_new)]
    seen_words = {triple.word for triple in split.training}
    oxford = read_triples([data_directory / "senses" / "oxford_valid.csv"])
    sources = {
        "seen words": ([t for t in held_out if t.word in seen_words], definitions),
        "unseen words": ([t for t in held_out if t.word not in seen_words], definitions),
        "Oxford": (exclude_seen(load_model(), oxford), group_definitions(oxford)),
    }
    test_sets = {
        name: EvaluationSet(sample_triples(members, TEST_SIZE), senses)
        for name, (members, senses) in sources.items()
    }
    assert all(exclude_seen(load_model(), s.triples) == s.triples for s in test_sets.values())
    return test_sets, EvaluationSet(sample_triples(split.validation, WITHHOLDING_SIZE), definitions)


def load_outputs(name, test_sets, work, steps):
    """Return a model's loss history, and its (definition, first dimension) for each test use."""
    path = work / f"{name}.json"
    if not path.exists():
        if name != "shipped" and not (work / name).exists():
            train(SOURCES, work / name, Recipe(name, steps, learning_rate=0.014))
        model = load_model() if name == "shipped" else Model(work / name)
        model.embedder.enable_cache()
        outputs = {"history": model.settings["history"]}
        for test, data in test_sets.items():
            outputs[test] = [
                (account.definition, " ".join(w for d in account.dimensions[:1] for w in d.words))
                for account in model.explain([triple[:4] for triple in data.triples])
            ]
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(outputs))
    return json.loads(path.read_text())


def compare_models(test_sets, judge, work, steps):
    print("\nBLEU / ROUGE-L / sense match")
    print_row("Model", *test_sets, "Validation loss")
    matches = {}
    for name in ("shipped", "constant", *ARCHITECTURES):
        if name == "constant":
            outputs = {
                t: [(CONSTANT_DEFINITION, "")] * len(s.triples) for t, s in test_sets.items()
            }
        else:
            outputs = load_outputs(name, test_sets, work, steps)
        cells = []
        for test, data in test_sets.items():
            definitions, dimensions = zip(*outputs[test], strict=True)
            scores = judge.score_outputs(data, definitions)
            matches[name, test] = np.array(judge.match_senses(data, definitions), int)
            cells.append("{bleu:.1f} / {rouge_l:.1f} / {sense_match:.1f}".format(**scores))
            if name in ("shipped", "TAS"):
                cells[-1] += (
                    f" (dimension {100 * np.mean(judge.match_senses(data, dimensions)):.1f})"
                )
        print_row(name, *cells, outputs.get("history", [{}])[-1].get("validation", ""))
    print("\nSense match minus that of the best of the paper's variants, with a 95% interval")
    for test in test_sets:
        best = max(PAPER_VARIANTS, key=lambda variant: matches[variant, test].mean())
        for name in ("contextual", "shipped"):
            gains = 100.0 * (matches[name, test] - matches[best, test])
            margin = 1.96 * gains.std(ddof=1) / len(gains) ** 0.5
            print_row(test, len(gains), f"{name} - {best}", f"{gains.mean():+.1f} ± {margin:.1f}")


def measure_withholding(test_sets, validation_set, judge):
    """Select the threshold by Youden's J on the validation set, and measure `MIN_FIT`."""
    model = load_model()
    model.embedder.enable_cache()
    print(f"\nWithholding at {MIN_FIT}: displayed; fitting among all, displayed and withheld")
    for name, data in {"validation": validation_set, **test_sets}.items():
        triples = sample_triples(data.triples, WITHHOLDING_SIZE)
        vectors = model.embedder.embed_spans([triple[1:4] for triple in triples])
        outputs = [a.definition for a in model.explain([t[:4] for t in triples], vectors)]
        fits = compute_fits(model.embedder.encoder, outputs, vectors.astype(np.float32))
        expected = judge.embed_texts([triple.definition for triple in triples])
        is_fitting = (judge.embed_texts(outputs) * expected).sum(1) >= MIN_JUDGE_COSINE
        if name == "validation":
            thresholds = np.arange(0, 0.9, 0.01)
            passes = fits[:, None] >= thresholds
            youden = passes[is_fitting].mean(0) - passes[~is_fitting].mean(0)
            print(f"Best threshold: {thresholds[youden.argmax()]:.2f}")
        is_displayed = fits >= MIN_FIT
        rates = is_displayed, is_fitting, is_fitting[is_displayed], is_fitting[~is_displayed]
        print_row(name, *(f"{rate.mean():.0%}" for rate in rates))


def measure_intrusion(model):
    count = model.settings["recipe"]["words"]
    words = load_common_words(count)
    model.embedder.enable_cache()
    dense = model.featurizer.word_projection(model.embedder.embed_words(words))
    _, judge_vectors = load_vocabulary_vectors(load_encoder(JUDGE_MODEL), count)
    print("\nIntruders detected (chance is 16.7%)")
    for name, values in {"dense": dense, "sparse": model.compute_codes(dense)}.items():
        rate = measure_word_intrusion(values, words, judge_vectors)
        print_row(name, values.shape[1], f"{(values == 0).mean():.0%} zeros", f"{rate:.1%}")


def print_examples(model):
    print("\nThe paper's examples")
    starts = [sentence.index(f" {word}") + 1 for word, sentence in EXAMPLES]
    uses = [(w, s, start, start + len(w)) for (w, s), start in zip(EXAMPLES, starts, strict=True)]
    for (word, sentence), account in zip(EXAMPLES, model.explain(uses), strict=True):
        first = account.dimensions[0]
        print_row(word, sentence, account.definition, f"{first.index}: {', '.join(first.words)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("xsense-benchmark"))
    parser.add_argument("--steps", type=int, default=500)
    options = parser.parse_args()
    judge = Judge()
    if {"compare", "withholding"} & {*options.parts}:
        test_sets, validation_set = load_test_sets(options.data)
    if "compare" in options.parts:
        compare_models(test_sets, judge, options.work / f"{options.steps}-steps", options.steps)
    if "withholding" in options.parts:
        measure_withholding(test_sets, validation_set, judge)
    if "intrusion" in options.parts:
        measure_intrusion(load_model())
    if "examples" in options.parts:
        print_examples(load_model())


if __name__ == "__main__":
    main()
