"""Finding the topics of an unlabelled corpus, as an ordinary lexicon."""

from dataclasses import asdict, dataclass, field
from typing import Unpack

import numpy as np
import polars as pl

from lexprism.analysis.constructs import topics
from lexprism.analysis.constructs.labeled_data import convert_to_scorer, embed_rows
from lexprism.analysis.workbench.results import Row, Section, TabularResult
from lexprism.corpus import CorpusOptions
from lexprism.encoders import DEFAULT_MODEL
from lexprism.errors import InputError, emit_warning
from lexprism.lexicon import Lexicon
from lexprism.lexicon.category import Category
from lexprism.scoring import Scorer
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import DataSource, get_corpus, open_data

LEXICON_NAME = "topics"
MAX_TOPICS = 200
MAX_TEXTS = 10_000  # a random sample of this size bounds the time of encoding and clustering
_MAX_TERMS = 25
_EXAMPLE_COUNT = 5
_DISPLAYED_TERMS = 10


@dataclass(frozen=True)
class Topic:
    """A topic's `share` of the texts, its terms, and the `indices` of its most typical texts."""

    name: str
    share: float
    terms: tuple[str, ...]
    indices: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Discovery(TabularResult):
    """Topics by descending size.

    Args:
        topics: The topics.
        text_count: The number of distinct texts that were clustered.
        seed: The random seed.
        lexicon: A category for each topic. It holds terms and no texts.
    """

    topics: tuple[Topic, ...]
    text_count: int
    seed: int
    lexicon: Lexicon = field(compare=False)

    def __repr__(self) -> str:
        return f"<Discovery: {len(self.topics)} topics in {self.text_count:,} texts>"

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each topic."""
        rows = [(topic.name, topic.share, ", ".join(topic.terms)) for topic in self.topics]
        return pl.DataFrame(rows, ["topic", "share", "terms"], orient="row")

    def to_dict(self) -> dict[str, object]:
        """Return the topics as JSON values."""
        rows = [asdict(t) | {"terms": [*t.terms], "indices": [*t.indices]} for t in self.topics]
        return {"topics": rows, "text_count": self.text_count, "seed": self.seed}

    def to_sections(self) -> list[Section]:
        """Return the topics and their leading terms as one table."""
        rows: list[Row] = [
            {"topic": t.name, "% of texts": 100 * t.share, "terms": [*t.terms[:_DISPLAYED_TERMS]]}
            for t in self.topics
        ]
        title = f"{len(rows)} topics in {self.text_count:,} distinct texts"
        return [Section(title, rows, "Rename the topics and edit their terms before scoring.")]


def discover(
    data: DataSource,
    count: int | None = None,
    *,
    scorer: Scorer | None = None,
    seed: int = 0,
    **options: Unpack[CorpusOptions],
) -> Discovery:
    """Cluster texts into topics, and return them as a lexicon of names and terms.

    Args:
        data: The texts. A scored corpus with retained embeddings is not encoded again.
        count: The number of topics; by default, the one from 2 to 30 that separates them best.
        scorer: The scorer whose encoder is used; by default, that of `data` or the default one.
        seed: The random seed.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> texts = [f"{a} {b}" for a in ("Heavy rain", "Piano music") for b in "123456"]
    >>> sorted(discover(texts, 2, scorer=Scorer(model="all-MiniLM-L6-v2")).lexicon.names)
    ['heavy_rain', 'music_piano']
    """
    if (count is not None and not 2 <= count <= MAX_TOPICS) or not 0 <= seed < 2**32:
        raise InputError(f"--count must be from 2 to {MAX_TOPICS}, and --seed from 0 to 2^32 - 1.")
    opened = open_data(data, None, **options)
    corpus = get_corpus(opened)
    _ = corpus.text_column
    previous = opened.embedded_by if isinstance(opened, ScoredCorpus) else None
    scorer = convert_to_scorer(scorer or previous or build_embedding_scorer())
    if not scorer.uses_embeddings:
        raise InputError(f"The method {scorer.method!r} counts words, and cannot find topics.")

    # Copies of a text are clustered once, so that a repeated stock answer is not a topic.
    is_first = pl.Series(corpus.texts, dtype=pl.String).is_first_distinct().to_numpy()
    distinct = np.flatnonzero(is_first & corpus.has_text)
    indices = np.sort(np.random.default_rng(seed).permutation(distinct)[:MAX_TEXTS])
    _check_text_count(len(indices), count)
    embeddings, _ = embed_rows(opened, scorer, indices)
    is_valid = ~np.isnan(embeddings[:, 0])
    indices, embeddings = indices[is_valid], embeddings[is_valid]
    _check_text_count(len(indices), count)

    points = topics.reduce_dimensions(embeddings, seed)
    count = count or topics.select_topic_count(points, len(points) // topics.MIN_TOPIC_SIZE, seed)
    assignments, distances = topics.cluster_points(points, count, seed)
    texts = [corpus.texts[index] or "" for index in indices]
    term_lists = topics.find_topic_terms(texts, assignments, count, _MAX_TERMS)
    results = []
    for number in np.argsort(-np.bincount(assignments, minlength=count), kind="stable"):
        if terms := term_lists[number]:
            members = np.flatnonzero(assignments == number)
            typical = indices[members[np.argsort(distances[members, number])[:_EXAMPLE_COUNT]]]
            name = "_".join(terms[:2]).replace("word_count", "count_word")  # a reserved column
            results.append(
                Topic(name, len(members) / len(indices), tuple(terms), tuple(typical.tolist()))
            )
    if not results:
        raise InputError("No word recurs within a topic. Pass more texts or a lower --count.")
    if len(results) < count:
        emit_warning(f"{count - len(results)} of {count} topics have no terms, and are left out.")
    categories = [Category(topic.name, dict.fromkeys(topic.terms, 1.0)) for topic in results]
    description = f"Topics that lexprism found in {len(indices):,} texts, with seed {seed}."
    lexicon = Lexicon(categories, LEXICON_NAME, description)
    return Discovery(tuple(results), len(indices), seed, lexicon)


def build_embedding_scorer(model: str = DEFAULT_MODEL, precision: str = "fast") -> Scorer:
    """Return a scorer that embeds texts with `model`, and has no costly anchors to build."""
    return Scorer({"topic": ["topic"]}, model=model, method="cosine", precision=precision)


def _check_text_count(text_count: int, topic_count: int | None) -> None:
    if text_count < (required := topics.MIN_TOPIC_SIZE * (topic_count or 2)):
        raise InputError(
            f"There are {text_count} distinct texts, and {topic_count or 2} topics need at least "
            f"{required}. Pass more texts{' or a lower --count' if topic_count else ''}."
        )
