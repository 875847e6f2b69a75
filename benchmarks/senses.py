"""The accuracy and calibration of `define`, and the accuracy of `same_sense`.

    python benchmarks/senses.py --data DIR [baselines] [raganato] [today] [glossary] [wic]

DIR contains senses/raganato (Raganato et al. 2017) and senses/mcl_wic_dev.csv (Martelli et al.
2021). `baselines` requires NLTK and its copy of WordNet, and `raganato` requires SemCor.
"""

import argparse
import warnings
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import polars as pl

from lexprism.encoders import DEFAULT_MODEL
from lexprism.errors import LexprismWarning
from lexprism.senses import Definer, Glossary
from lexprism.senses.grammar import parse_pos
from lexprism.senses.supplement import parse_marked_sentence, read_records
from lexprism.senses.wordnet import load_wordnet

SUBSETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")
VALIDATION_SUBSET = "semeval2007"
TODAY_PATH = Path(__file__).with_name("data") / "senses_today.txt"
PARTS = ("baselines", "raganato", "today", "glossary", "wic")


class Item(NamedTuple):
    subset: str
    word: str
    sentence: str
    start: int
    lemma: str | None
    pos: str | None
    keys: list[str]


def read_raganato(directory: Path) -> list[Item]:
    lines = (directory / "ALL.gold.key.txt").read_text().splitlines()
    gold = {name: keys for name, *keys in map(str.split, lines)}
    items = []
    for sentence in ElementTree.parse(directory / "ALL.data.xml").iter("sentence"):
        text, start = " ".join(token.text for token in sentence), 0
        for token in sentence:
            if name := token.get("id"):
                tags = token.get("lemma"), token.get("pos")
                items.append(Item(name.split(".")[0], token.text, text, start, *tags, gold[name]))
            start += len(token.text) + 1
    return items


def read_today() -> list[Item]:
    """Return the model-written uses, with the origin of the correct sense as the subset."""
    items = []
    for labels, marked in read_records(TODAY_PATH):
        sentence, start, end = parse_marked_sentence(marked)
        keys = labels.split()
        subset = "none" if keys[0] == "none" else "WordNet" if "%" in keys[0] else "supplement"
        items.append(Item(subset, sentence[start:end], sentence, start, None, None, keys))
    return items


def report_accuracy(method: str, items: list[Item], senses: list[str | None]) -> np.ndarray:
    """Print accuracy by subset. It is F1 on Raganato, where a missing result counts as wrong."""
    pairs = zip(items, senses, strict=True)
    is_correct = np.array([(sense or "none") in item.keys for item, sense in pairs])
    subsets = np.array([item.subset for item in items])
    masks = {name: subsets == name for name in dict.fromkeys(subsets.tolist())}
    cells = [f"{name} {100 * is_correct[m].mean():.1f} ({m.sum()})" for name, m in masks.items()]
    print(f"{method}: all {100 * is_correct.mean():.1f};", ", ".join(cells), flush=True)
    return is_correct


def format_calibration(confidences: np.ndarray, is_correct: np.ndarray) -> str:
    """Return the expected calibration error over ten bins, and the accuracy in four ranges."""
    bins = np.minimum(confidences * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, confidences - is_correct)).sum() / len(is_correct)
    ranges = np.digitize(confidences, [0.5, 0.7, 0.9])
    cells = (
        f"{confidences[mask].mean():.2f} -> {is_correct[mask].mean():.3f} ({mask.sum()})"
        for mask in (ranges == index for index in np.unique(ranges))
    )
    return f"error {error:.3f}; confidence -> accuracy (n): {', '.join(cells)}"


def evaluate_items(method: str, definer: Definer, items: list[Item], tags: list[str]) -> None:
    """Define `items` with their fields `tags`, and print accuracy and calibration."""
    uses = [
        (item.sentence, item.start, item.start + len(item.word), *(getattr(item, t) for t in tags))
        for item in items
    ]
    results = definer.define_many(uses)
    is_correct = report_accuracy(method, items, [result and result.sense for result in results])
    confidences = np.array([result.confidence if result else np.nan for result in results])
    is_ambiguous = np.array([bool(result and result.alternatives) for result in results])
    is_test = np.array([item.subset != VALIDATION_SUBSET for item in items]) & ~np.isnan(
        confidences
    )
    for name, mask in (("all results", is_test), ("ambiguous words", is_test & is_ambiguous)):
        if mask.any():
            print(f"  {name}: {format_calibration(confidences[mask], is_correct[mask])}")


def build_glossary(items: list[Item]) -> Glossary:
    """Return WordNet's entries without counts, pointers, synonyms and parts of speech."""
    wordnet = load_wordnet()
    senses = {s for item in items for s in wordnet.senses(item.lemma, parse_pos(item.pos))}
    return Glossary(
        [
            {"word": s.lemma, "definition": s.definition, "examples": s.examples, "sense": s.key}
            for s in sorted(senses, key=lambda sense: sense.key)
        ]
    )


def evaluate_baselines(items: list[Item]) -> None:
    from nltk.corpus import wordnet as nltk_wordnet
    from nltk.wsd import lesk

    def run_lesk(item: Item) -> str | None:
        tag = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}[item.pos]
        # Given a tag, `lesk` itself would drop the satellite adjectives.
        lemmas = {lemma.synset(): lemma for lemma in nltk_wordnet.lemmas(item.lemma, tag)}
        synset = lesk(item.sentence.split(), item.lemma, synsets=list(lemmas))
        return lemmas[synset].key() if synset else None

    wordnet = load_wordnet()
    first_senses = [wordnet.senses(item.lemma, parse_pos(item.pos))[0].key for item in items]
    report_accuracy("first sense", items, first_senses)
    report_accuracy("NLTK's Lesk", items, [run_lesk(item) for item in items])


def evaluate_wic(path: Path, definer: Definer) -> None:
    table = pl.read_csv(path)
    rows = table["word1", "sentence1", "word2", "sentence2"].rows()
    is_same = np.array(definer.same_sense((row[:2], row[2:]) for row in rows)) >= 0.5
    accuracy = (is_same == table["label"].to_numpy()).mean()
    print(f"MCL-WiC dev: {accuracy:.1%} correct, {is_same.mean():.0%} predicted same")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--sets", nargs="+", default=SUBSETS, choices=SUBSETS)
    options = parser.parse_args()
    warnings.simplefilter("ignore", LexprismWarning)
    all_items = read_raganato(options.data / "senses/raganato/ALL")
    items = [item for item in all_items if item.subset in options.sets]
    definer = Definer(model=options.model)
    wordnet_definer = Definer(model=options.model, semcor=False)
    if "baselines" in options.parts:
        evaluate_baselines(items)
    if "raganato" in options.parts:
        for name, each in (("WordNet alone", wordnet_definer), ("with SemCor", definer)):
            evaluate_items(f"{name}, lemmas and tags", each, items, ["lemma", "pos"])
            evaluate_items(f"{name}, word and sentence", each, items, [])
    if "today" in options.parts:
        evaluate_items("today's English", wordnet_definer, read_today(), [])
    if "glossary" in options.parts:
        items = [item for item in all_items if item.subset == VALIDATION_SUBSET]
        glossary_definer = Definer(build_glossary(items), model=options.model)
        evaluate_items("as a glossary", glossary_definer, items, ["lemma"])
    if "wic" in options.parts:
        evaluate_wic(options.data / "senses/mcl_wic_dev.csv", definer)


if __name__ == "__main__":
    main()
