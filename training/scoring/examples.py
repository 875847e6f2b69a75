"""The labelled texts that the scoring weights learn from."""

import random
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import polars as pl

DIRECTORY = Path(__file__).parent
PACKAGE_DIRECTORY = DIRECTORY.parents[1] / "src" / "lexprism"
GRADE_VALUES = (0.0, 0.35, 0.7, 1.0)
UMBRELLAS = {
    "emotion": "positive_emotion negative_emotion",
    "cognition": "insight causation certainty tentative discrepancy differentiation",
    "perception": "seeing hearing feeling smell",
    "biology": "body health sexual ingestion",
    "drives": "achievement power reward risk affiliation",
    "relativity": "time space motion",
}
ALIASES = {"swearing_terms": "swearing", "movement": "motion"}  # Empath's names
_GOEMOTIONS_NAMES = {"annoyance": "irritability", "realization": "insight", "remorse": "guilt"}
_PUBLIC_CORPORA = {
    "xed": "xed.csv",
    "goemotions": "goemotions/train.csv",
    "brighter": "brighter/eng_train.csv",
}
_PLACEHOLDER = re.compile(r"\[NAME\]|\[PERSON\]")
_SUBJECT_PRONOUN = re.compile(r"^(?:He|She)(?= )")


@dataclass(frozen=True)
class Example:
    """A text with values from 0 to 1. A category of its `source` that `labels` omits is 0.

    Examples with the same `group` fall on the same side of the development split.
    """

    text: str
    source: str
    labels: dict[str, float]
    group: str

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.group.encode()) % 10 == 0


def read_tsv(path: Path) -> list[dict[str, str]]:
    return pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False).to_dicts()


def load_categories() -> list[dict[str, str]]:
    return read_tsv(DIRECTORY / "categories.tsv")


def parse_labels(labels: str | None) -> dict[str, float]:
    """Parse the rubric's notation, and fill in the umbrella categories."""
    values = {label[:-1]: GRADE_VALUES[int(label[-1])] for label in (labels or "").split()}
    for umbrella, members in UMBRELLAS.items():
        if value := max(values.get(name, 0) for name in [umbrella, *members.split()]):
            values[umbrella] = value
    return values


def load_rubric_examples(data_directory: Path) -> list[Example]:
    corpora = {
        name: pl.read_csv(data_directory / path)["text"] for name, path in _PUBLIC_CORPORA.items()
    }
    examples = []
    for path in sorted((DIRECTORY / "labels").glob("*.tsv")):
        for row in read_tsv(path):
            text = row.get("text") or _repair(corpora[path.stem.split("-")[0]][int(row["row"])])
            group = f"{path.stem}:{row['group']}" if "group" in row else text
            labels = parse_labels(row["labels"])
            examples.append(Example(text, "rubric", labels, group))
    return examples


def load_single_lexicon_examples() -> list[Example]:
    """Texts labelled on the categories of one lexicon only."""
    examples = []
    for row in read_tsv(PACKAGE_DIRECTORY / "lexicon/data/psych-coded.tsv"):
        text = row.pop("text")
        labels = {name: int(grade) / 10 for name, grade in row.items()}
        examples.append(Example(text, "psych", labels, text))
    for row in read_tsv(PACKAGE_DIRECTORY / "scoring/data/topics-coded.tsv"):
        labels = {
            ALIASES.get(name, name): value
            for column, value in (("possible", 0.5), ("clear", 1.0))
            for name in (row[column] or "").split()
        }
        examples.append(Example(row["text"], "empath", labels, row["text"]))
    return examples


def load_public_examples(data_directory: Path, languages: list[str]) -> list[Example]:
    """GoEmotions, XED and BRIGHTER's training sets, with their own labels."""
    names = {row["category"] for row in load_categories()}
    examples = []
    for source, max_count in (("goemotions", 3000), ("xed", 1000)):
        table = pl.read_csv(data_directory / _PUBLIC_CORPORA[source]).drop_nulls()
        for text, labels in table.sample(max_count, seed=0).iter_rows():
            mapped = {_GOEMOTIONS_NAMES.get(label, label) for label in labels.split()}
            values = dict.fromkeys(mapped & names, 1.0)
            examples.append(Example(_repair(text), source, values, _repair(text)))
    for language in languages:
        for row in pl.read_csv(data_directory / f"brighter/{language}_train.csv").to_dicts():
            text = _repair(row.pop("text"))
            values = {name: intensity / 3 for name, intensity in row.items()}
            examples.append(Example(text, f"brighter_{language}", values, text))
    return examples


def create_name_variants(text: str, rng: random.Random, names: list[str]) -> list[str]:
    """Return `text` with a neutral word and then with two random names, if it has a slot."""
    if _PLACEHOLDER.search(text):
        named = [_PLACEHOLDER.sub(lambda _: rng.choice(names), text) for _ in range(2)]
        return [_PLACEHOLDER.sub("someone", text), *named]
    if _SUBJECT_PRONOUN.match(text):
        return [text, text, _SUBJECT_PRONOUN.sub(rng.choice(names), text)]
    return []


def _repair(text: str) -> str:
    """Remove the spaces that XED has before punctuation, which would reveal its labels."""
    return re.sub(r" (?=[.,!?;:]+(?: |$))", "", " ".join(text.split()))
