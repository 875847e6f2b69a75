"""Tokenizes the examples, definitions and development sets into one set of arrays."""

import random
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from examples import (
    DIRECTORY,
    create_name_variants,
    load_categories,
    load_public_examples,
    load_rubric_examples,
    load_single_lexicon_examples,
    read_tsv,
)
from lexprism import Lexicon
from lexprism.encoders import l2_normalize, load_encoder
from lexprism.encoders.vocabulary import load_common_words
from lexprism.scoring.adapted.sentences import normalize_sentence, split_sentences
from lexprism.scoring.background import load_background_texts
from lexprism.scoring.phrases import load_spellings

MAX_TOKENS = 72
TOPIC_DIMENSION = 256
TEACHER = "minilm"
MAX_TERMS, MAX_SENTENCES = 16, 5
_DESCRIPTION_PREFIXES = ("The text expresses or is about ", "The text is about ")


class SentenceTable:
    """Assigns a row to each distinct normalized sentence."""

    def __init__(self, model: str) -> None:
        self._tokenizer = load_encoder(model).tokenizer
        self._is_known_symbol = cache(self._tokenizer.knows)
        self._rows = {"": 0}

    def add_sentence(self, text: str) -> int:
        sentence = normalize_sentence(text, self._is_known_symbol)
        return self._rows.setdefault(sentence, len(self._rows))

    def add_text(self, text: str) -> list[int]:
        sentences = split_sentences(text, self._is_known_symbol) or [""]
        return [self._rows.setdefault(sentence, len(self._rows)) for sentence in sentences]

    def add_texts(self, name: str, texts: Iterable[str]) -> dict[str, np.ndarray]:
        return flatten_lists(name, [self.add_text(text) for text in texts])

    def get_sentences(self) -> list[str]:
        return list(self._rows)

    def tokenize(self) -> dict[str, np.ndarray]:
        windows = [list(window.ids) for window in self._tokenizer.cut(list(self._rows))]
        return flatten_lists("tokens", [[*ids[:-1][: MAX_TOKENS - 1], ids[-1]] for ids in windows])


def flatten_lists(name: str, lists: list[list[int]]) -> dict[str, np.ndarray]:
    values = np.array([value for values in lists for value in values], np.int32)
    return {name: values, f"{name}_counts": np.array([*map(len, lists)], np.int32)}


def build_dataset(
    model: str, data_directory: Path, languages: list[str], work_directory: Path
) -> dict[str, np.ndarray]:
    table, categories = SentenceTable(model), load_categories()
    names = [row["category"] for row in categories]
    arrays = {
        "categories": np.array(names),
        "category_sources": np.array([row["source"] for row in categories]),
        **_build_examples(table, names, data_directory, languages),
        **_build_definitions(table, categories),
        **table.add_texts("background", load_background_texts()),
        **_build_development_sets(table, data_directory, languages),
        "words": np.array([table.add_sentence(word) for word in load_common_words(12_000)[::3]]),
    }
    targets = _compute_topic_targets(table.get_sentences(), arrays, work_directory)
    return arrays | table.tokenize() | {"topic_targets": targets}


def _compute_topic_targets(sentences, arrays, work_directory):
    """Return the teacher's centred, reduced embeddings of English training sentences, else 0."""
    is_english = np.array(
        [re.fullmatch("brighter_(?!eng).*", s) is None for s in arrays["sources"]]
    )
    mask = np.repeat(is_english[arrays["example_sources"]], arrays["example_sentences_counts"])
    parts = [arrays[name].ravel() for name in ("neutral_rows", "words", "term_rows")]
    rows = np.setdiff1d(np.concatenate([arrays["example_sentences"][mask], *parts]), [-1])
    embeddings = _embed_with_teacher([sentences[row] for row in rows], work_directory)
    embeddings -= embeddings.mean(axis=0)
    axes = np.linalg.eigh(np.cov(embeddings.T))[1][:, -TOPIC_DIMENSION:]
    targets = np.zeros((len(sentences), TOPIC_DIMENSION), np.float16)
    targets[rows] = l2_normalize(embeddings @ axes)
    return targets


def _embed_with_teacher(texts, work_directory):
    path = work_directory / "teacher.parquet"
    cached = (
        dict(zip(*(c.to_numpy() for c in pl.read_parquet(path)), strict=True))
        if path.exists()
        else {}
    )
    new_texts = [text for text in texts if text not in cached]
    cached.update(zip(new_texts, load_encoder(TEACHER, "exact").embed(new_texts), strict=True))
    pl.DataFrame({"text": list(cached), "vector": np.array([*cached.values()])}).write_parquet(path)
    return np.array([cached[text] for text in texts])


def _build_examples(table, names, data_directory, languages):
    examples = [
        *load_rubric_examples(data_directory),
        *load_single_lexicon_examples(),
        *load_public_examples(data_directory, languages),
    ]
    columns = {name: column for column, name in enumerate(names)}
    sources = list(dict.fromkeys(example.source for example in examples))
    labels = np.zeros((len(examples), len(names)), np.uint8)
    explicit_zeros = np.zeros(labels.shape, bool)
    source_masks = np.zeros((len(sources), len(names)), bool)
    rng, person_names = random.Random(0), (DIRECTORY / "names.txt").read_text().split()
    sentences, teacher_rows, variant_rows = [], [], []
    for row, example in enumerate(examples):
        for name, value in example.labels.items():
            labels[row, columns[name]] = round(100 * value)
            explicit_zeros[row, columns[name]] = example.source == "rubric" and value == 0
            source_masks[sources.index(example.source), columns[name]] = True
        variants = create_name_variants(example.text, rng, person_names)
        if example.source.startswith("brighter"):  # graded as a whole, so pooled as in scoring
            sentences.append(table.add_text(example.text)[:8])
            variants = []
        else:
            sentences.append([table.add_sentence(variants[1] if variants else example.text)])
        teacher_rows.append(table.add_sentence(variants[0]) if variants else -1)
        variant_rows.append(table.add_sentence(variants[2]) if variants else -1)
    groups = {example.group: index for index, example in enumerate(examples)}
    return {
        **flatten_lists("example_sentences", sentences),
        "labels": labels,
        "explicit_zeros": explicit_zeros,
        "sources": np.array(sources),
        "source_masks": source_masks,
        "example_sources": np.array([sources.index(example.source) for example in examples]),
        "held_out": np.array([example.is_held_out for example in examples]),
        "pair_groups": np.array(
            [groups[e.group] if e.group.startswith("pairs-negation") else -1 for e in examples]
        ),
        "neutral_rows": np.array(teacher_rows),
        "variant_rows": np.array(variant_rows),
    }


def _build_definitions(table, categories):
    """Rows (categories, items) of each kind of item, padded with -1."""
    psych, rng = Lexicon.load("psych"), random.Random(0)
    spellings = load_spellings(psych)
    definitions = {
        row["category"]: (row["terms"].split(", "), (row["sentences"] or "").split(" | "))
        for row in read_tsv(DIRECTORY / "definitions.tsv")
    } | {c.name: ([spellings[term][0] for term in c.terms], list(c.sentences)) for c in psych}

    def add_items(items, max_count):
        items = [item for item in items if item]
        rows = [table.add_sentence(item) for item in rng.sample(items, min(max_count, len(items)))]
        return rows + [-1] * (max_count - len(rows))

    def get_descriptions(description):
        shortened = description
        for prefix in _DESCRIPTION_PREFIXES:
            shortened = shortened.removeprefix(prefix)
        return [description, shortened]

    ordered = [definitions[row["category"]] for row in categories]
    return {
        "term_rows": np.array([add_items(terms, MAX_TERMS) for terms, _ in ordered]),
        "sentence_rows": np.array([add_items(items, MAX_SENTENCES) for _, items in ordered]),
        "description_rows": np.array(
            [add_items(get_descriptions(row["description"]), 2) for row in categories]
        ),
    }


def _build_development_sets(table, data_directory, languages):
    """The corpora that choose between designs. No weight learns from them."""
    arrays = {}

    def add_set(name, texts, targets):
        arrays.update(table.add_texts(f"development_{name}", texts))
        arrays[f"development_{name}_targets"] = targets.to_numpy().astype(np.float32)
        arrays[f"development_{name}_columns"] = np.array(targets.columns)

    for language in languages:
        rows = pl.read_csv(data_directory / f"brighter/{language}_dev.csv")
        add_set(f"brighter_{language}", rows["text"], rows.drop("text"))
    rows = pl.read_csv(data_directory / "worry.csv").head(200)
    emotions = ["anger", "disgust", "fear", "anxiety", "sadness", pl.col("happiness").alias("joy")]
    add_set("worry", rows["text"], rows.select(emotions))
    rows = pl.read_csv(data_directory / "tweets/emotion.csv").head(500)
    emotions = ("anger", "joy", "optimism", "sadness")
    add_set("tweets", rows["text"], rows.select(**{e: pl.col("emotion") == e for e in emotions}))
    return arrays
