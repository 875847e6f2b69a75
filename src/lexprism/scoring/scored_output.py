"""What an output file records besides its rows: Parquet metadata and a codebook."""

import polars as pl

from lexprism.corpus import Corpus
from lexprism.corpus.roles import TEXT_COUNT, WORD_COUNT
from lexprism.scoring.batches import ScorerSet
from lexprism.scoring.scored_metadata import ScoreMetadata
from lexprism.tables.codebook import Codebook
from lexprism.tables.inputs import JSON_SUFFIXES, PARQUET_SUFFIXES
from lexprism.tables.writing import WriteOptions

_FACT_LABELS = {
    "lexicon": "Lexicon",
    "method": "Method",
    "model": "Model",
    "revision": "Model revision",
    "lexprism": "lexprism",
}


def build_write_options(
    metadata: ScoreMetadata, corpus: Corpus, scorers: ScorerSet | None
) -> WriteOptions:
    """Return the keyword arguments with which `lexprism.tables` writes a scored table."""
    definitions = {}
    if scorers is not None:
        categories = [category for scorer in scorers.scorers for category in scorer.lexicon]
        definitions = {
            name: category.description
            for name, category in zip(scorers.categories, categories, strict=True)
        }
    descriptions = corpus.table.descriptions | {WORD_COUNT: "Number of words"}
    if metadata.roles.group_by:
        descriptions[TEXT_COUNT] = "Number of scored texts in the group"
    columns = iter(metadata.roles.scores)
    facts: dict[str, list[str]] = {}
    for record in metadata.records:
        for category in record.categories:
            label = f"{category} ({record.scale.unit})"
            definition = definitions.get(category)
            descriptions[next(columns)] = f"{label}: {definition}" if definition else label
        for key, label in _FACT_LABELS.items():
            if value := (record.description or {}).get(key):
                facts.setdefault(label, []).append(str(value))
    joined_facts = {label: ", ".join(dict.fromkeys(values)) for label, values in facts.items()}
    return {
        "codebook": Codebook(descriptions, joined_facts),
        "metadata": metadata.to_parquet_metadata(),
        "keep_text": [*filter(None, [metadata.roles.text]), *_list_declared_strings(corpus)],
    }


def _list_declared_strings(corpus: Corpus) -> list[str]:
    """In a data frame, Parquet or JSON, a column of strings is not a column of numbers."""
    names = [file.name.lower().removesuffix(".gz") for file in corpus.report.files]
    names = names or [path.name.lower() for path in corpus.paths]
    if not all(name.endswith(PARQUET_SUFFIXES + JSON_SUFFIXES) for name in names):
        return []
    return [name for name, dtype in corpus.table.schema.items() if dtype == pl.String]
