"""Evaluation of generated definitions on sentences outside a model's training data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexprism.encoders import Vectors, l2_normalize, load_encoder
from lexprism.errors import InputError, emit_warning
from lexprism.senses.xsense.metrics import compute_bleu, compute_rouge_l
from lexprism.senses.xsense.model import SHIPPED_DIRECTORY, Model
from lexprism.senses.xsense.splits import hash_texts, sample_triples
from lexprism.senses.xsense.triples import Source, Triple, is_public, list_sources, read_triples
from lexprism.text.words import words

JUDGE_MODEL = "all-MiniLM-L6-v2"
"""The encoder that matches a definition to a sense. The shipped model does not use it."""
CONSTANT_DEFINITION = "the act of making a person or thing"
"""An uninformative baseline for BLEU and ROUGE-L."""
MAX_TEST_USES = 2000


@dataclass(frozen=True)
class EvaluationSet:
    """Uses to define, and every definition that the data gives their words."""

    triples: list[Triple]
    definitions: Mapping[str, Sequence[str]]


class Judge:
    """Compares definitions with an encoder, and caches their embeddings."""

    def __init__(self, model: str = JUDGE_MODEL) -> None:
        self._model = model
        self._vectors: dict[str, Vectors] = {}

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Return the unit vector of each text."""
        if new_texts := sorted(set(texts) - self._vectors.keys()):
            vectors = l2_normalize(load_encoder(self._model).embed(new_texts))
            self._vectors.update(zip(new_texts, vectors, strict=True))
        return np.array([self._vectors[text] for text in texts])

    def match_senses(self, data: EvaluationSet, outputs: Sequence[str]) -> list[bool]:
        """Return, for each use of an ambiguous word, whether its output is nearest to its sense."""
        cases = [
            (output, data.definitions[triple.word], triple.definition)
            for triple, output in zip(data.triples, outputs, strict=True)
            if len(data.definitions[triple.word]) > 1
        ]
        self.embed_texts([text for output, options, _ in cases for text in (output, *options)])
        return [
            expected == options[(self.embed_texts(options) @ self._vectors[output]).argmax()]
            for output, options, expected in cases
        ]

    def score_outputs(self, data: EvaluationSet, outputs: Sequence[str]) -> dict[str, float | None]:
        """Return the use counts, and mean BLEU, ROUGE-L and sense match as percentages."""
        pairs = [
            (words(output), words(triple.definition))
            for output, triple in zip(outputs, data.triples, strict=True)
        ]
        matches = self.match_senses(data, outputs)
        return {
            "uses": len(pairs),
            "ambiguous": len(matches),
            "bleu": _compute_percentage([compute_bleu(*pair) for pair in pairs]),
            "rouge_l": _compute_percentage([compute_rouge_l(*pair) for pair in pairs]),
            "sense_match": _compute_percentage(matches),
        }


def _compute_percentage(values: Sequence[float]) -> float | None:
    return 100 * sum(values) / len(values) if values else None


def group_definitions(triples: Iterable[Triple]) -> dict[str, list[str]]:
    """Return the unique definitions of each word.

    >>> group_definitions([Triple("bass", "a bass", 2, 6, d) for d in ("voice", "fish", "voice")])
    {'bass': ['fish', 'voice']}
    """
    definitions: dict[str, set[str]] = {}
    for triple in triples:
        definitions.setdefault(triple.word, set()).add(triple.definition)
    return {word: sorted(texts) for word, texts in definitions.items()}


def exclude_seen(model: Model, triples: Sequence[Triple]) -> list[Triple]:
    """Return the triples whose sentences are in neither the training nor the validation split."""
    seen = np.isin(hash_texts(triple.sentence for triple in triples), model.arrays["sentences"])
    return [triples[row] for row in np.flatnonzero(~seen).tolist() if not triples[row].is_entry]


def build_test_sets(
    model: Model, triples: Sequence[Triple], max_count: int = MAX_TEST_USES
) -> dict[str, EvaluationSet]:
    """Return the paper's two tests: new sentences with seen words, and with unseen words."""
    definitions = group_definitions(triple for triple in triples if not triple.is_entry)
    held_out = exclude_seen(model, triples)
    seen = np.isin(hash_texts(triple.word for triple in held_out), model.arrays["words"])
    return {
        name: EvaluationSet(
            sample_triples([held_out[row] for row in np.flatnonzero(mask)], max_count), definitions
        )
        for name, mask in (("seen words", seen), ("unseen words", ~seen))
    }


def generate_definitions(model: Model, data: EvaluationSet) -> list[str]:
    """Return the model's definition of each use."""
    return [account.definition for account in model.explain([t[:4] for t in data.triples])]


def evaluate(
    directory: str | Path | None = None,
    tests: Source | Sequence[Source] = (),
    *,
    most: int = MAX_TEST_USES,
    judge: str = JUDGE_MODEL,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Score a model and a constant baseline. Sentences of the training data are excluded.

    Args:
        directory: The model's directory, or None for the shipped model.
        tests: The sources to test on. The default is the test split of the training sources.
        most: The size of the fixed random sample from each test.
        judge: The encoder that computes sense match.
        encoding: The character encoding of the source files.
    """
    if most < 1:
        raise InputError(f"most must be at least 1, not {most}.")
    model, tests = Model(directory or SHIPPED_DIRECTORY), list_sources(tests)
    test_sets = {}
    for source in tests:
        triples = read_triples([source], encoding)
        held_out = exclude_seen(model, triples)
        if count := len(triples) - len(held_out):
            emit_warning(f"{count:,} uses in {source} were skipped: they are in the training data.")
        sample = sample_triples(held_out, most)
        test_sets[str(source)] = EvaluationSet(sample, group_definitions(triples))
    if not tests:
        test_sets = build_test_sets(model, read_triples(model.settings["sources"], encoding), most)
    if is_public(tests or model.settings["sources"]):
        model.embedder.enable_cache()
    scorer = Judge(judge)
    rows = [
        {"test": test, "answers": name} | scorer.score_outputs(data, outputs)
        for test, data in test_sets.items()
        if data.triples
        for name, outputs in (
            (model.variant, generate_definitions(model, data)),
            ("constant", [CONSTANT_DEFINITION] * len(data.triples)),
        )
    ]
    if not rows:
        raise InputError("Every test sentence is in the model's training data. Pass new sentences.")
    return pl.DataFrame(rows, schema_overrides={"sense_match": pl.Float64})
