"""Suggesting more terms for a category from a few seeds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from lexprism.analysis.workbench.results import Section, TabularResult
from lexprism.analysis.workbench.word_space import VOCABULARY_SIZE, CenteredSpace, build_word_space
from lexprism.corpus import Corpus, CorpusSource, open_corpus
from lexprism.encoders import DEFAULT_MODEL, Encoder, Vectors, l2_normalize, load_encoder
from lexprism.encoders.vectors import load_vectors
from lexprism.encoders.vocabulary import load_vocabulary_vectors
from lexprism.errors import InputError, emit_warning, format_names
from lexprism.lexicon import Category, Lexicon, Matcher
from lexprism.lexicon.category import parse_terms
from lexprism.lexicon.definitions import read_category
from lexprism.progress import track_progress
from lexprism.scoring.soft import center_vectors
from lexprism.text.language import is_partly_non_english
from lexprism.text.words import TokenCache

# Frequent words add more to a count and have more reliable vectors, so a word's cosine is reduced
# by this penalty times the logarithm of its frequency rank.
_RARITY_PENALTY = 0.04
_RANK_FLOOR = 300
_MAX_COUNTED_WORDS = 1_000_000


@dataclass(frozen=True)
class Suggestion:
    """A word, its cosine with the seeds' mean, and its count in the corpus."""

    term: str
    similarity: float
    nearest_seed: str
    count: int | None


@dataclass(frozen=True)
class Expansion(TabularResult):
    """Suggestions for `seeds`, in descending rank. `source` is "vocabulary" or "corpus"."""

    seeds: tuple[str, ...]
    source: str
    suggestions: tuple[Suggestion, ...]

    @property
    def terms(self) -> list[str]:
        """The suggested words, ready for `Lexicon.add_terms`."""
        return [suggestion.term for suggestion in self.suggestions]

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each suggestion."""
        schema = {"term": str, "similarity": float, "nearest_seed": str, "count": int}
        frame = pl.DataFrame(list(map(asdict, self.suggestions)), schema)
        return frame if self.source == "corpus" else frame.drop("count")

    def to_sections(self) -> list[Section]:
        """Return the suggestions as one table."""
        note = "Ranked by similarity, with a bonus for frequent words. Opposites are similar too."
        return [
            Section(f"Suggestions for {format_names(self.seeds)}", self.to_frame().to_dicts(), note)
        ]


def expand(
    seeds: str | Iterable[str] | Mapping[str, float] | Category,
    *,
    corpus: CorpusSource | None = None,
    text_column: str | None = None,
    top: int = 50,
    avoid: str | Iterable[str] = (),
    model: str | Path = DEFAULT_MODEL,
    precision: str = "fast",
    vectors: str | Path | None = None,
) -> Expansion:
    """Suggest the words nearest to some seeds or to a category, excluding those that it matches.

    Args:
        seeds: Terms, weighted terms, or a `Category` with its description and sentences.
        corpus: Texts or a file whose 20,000 most frequent words replace those of English.
        text_column: The corpus's text column, if it cannot be inferred.
        top: The number of suggestions.
        avoid: Words whose neighbours rank lower, as do those of negative terms.
        model: The encoder.
        precision: "fast" or "exact".
        vectors: A word2vec or GloVe file to use instead of the encoder.

    >>> corpus = ["We had an espresso.", "The train was late."]
    >>> expand("tea, coffee", corpus=corpus, top=1, model="all-MiniLM-L6-v2").terms
    ['espresso']
    """
    if top < 1:
        raise InputError(f"top is {top}. Ask for at least one suggestion.")
    category = seeds if isinstance(seeds, Category) else read_category("seeds", seeds)
    weights = {**category.signed_terms, **dict.fromkeys(parse_terms(avoid), -1.0)}
    term_weight = sum(weight for weight in weights.values() if weight > 0)
    texts = [] if vectors and term_weight else category.statements  # word vectors lack sentences
    if not texts and not term_weight:
        raise InputError("There are no seeds. Give a few words, such as: tea coffee")
    counts = (
        None
        if corpus is None
        else _count_corpus_words(open_corpus(corpus, text_column=text_column))
    )
    space, words, candidates = _load_candidates(counts, model, precision, vectors)
    if counts is None and vectors is None and is_partly_non_english([" ".join([*weights, *texts])]):
        emit_warning("The general vocabulary is English. For another language, give a corpus.")

    seed_lexicon = Lexicon([Category("seeds", weights)])
    names = np.array([*weights, *texts], object)
    seed_vectors = np.vstack(
        [space.embed_terms(seed_lexicon, list(weights)), space.embed_texts(texts)]
    )
    # The statements together weigh as much as the terms, and so disambiguate them.
    statement_weights = [(term_weight or 1) / len(texts) for _ in texts]
    seed_weights = np.array([*weights.values(), *statement_weights], np.float32)
    has_vector = seed_vectors.any(axis=1)
    is_positive, is_negative = has_vector & (seed_weights > 0), has_vector & (seed_weights < 0)
    if not is_positive.any():
        raise InputError(
            f"{vectors} has no vector for {format_names(names.tolist())}. Try other seeds."
        )
    if not has_vector.all():
        emit_warning(f"{vectors} has no vector for {format_names(names[~has_vector].tolist())}.")

    target, avoided = (
        l2_normalize(np.abs(seed_weights[mask]) @ seed_vectors[mask])
        for mask in (is_positive, is_negative)
    )
    similarity = candidates @ target
    priorities = similarity - _RARITY_PENALTY * np.log(np.arange(len(words)) + _RANK_FLOOR)
    # Penalize only the component of the avoided direction that is orthogonal to the target.
    priorities -= np.maximum(candidates @ l2_normalize(avoided - (avoided @ target) * target), 0)
    is_eligible = similarity != 0  # exactly 0 for a word without a vector
    is_eligible[Matcher(seed_lexicon).tally(words).found.text] = False
    order = np.argsort(-priorities, kind="stable")
    top_indices = order[is_eligible[order]][:top]
    nearest = names[is_positive][
        (candidates[top_indices] @ seed_vectors[is_positive].T).argmax(axis=1)
    ]
    return Expansion(
        tuple(names[is_positive]),
        "vocabulary" if counts is None else "corpus",
        tuple(
            Suggestion(
                words[index],
                float(similarity[index]),
                seed,
                counts[words[index]] if counts else None,
            )
            for index, seed in zip(top_indices, nearest, strict=True)
        ),
    )


def _count_corpus_words(corpus: Corpus) -> dict[str, int]:
    """Return the corpus's most frequent words with their counts, in descending order."""
    memo = TokenCache[str](lambda token, _: token if _is_candidate(token) else "", " ".join)
    counts: Counter[str] = Counter()
    for texts in corpus.iter_texts("Collecting the corpus's words"):
        counts.update(" ".join(memo.scan(texts)).split())
        if len(counts) > _MAX_COUNTED_WORDS:  # bound the memory by dropping the rarest words
            counts = Counter(dict(counts.most_common(_MAX_COUNTED_WORDS // 2)))
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:VOCABULARY_SIZE])


def _is_candidate(token: str) -> bool:
    return len(token) <= 40 and token[:1].isalpha() and not {"/", "."} & set(token)


def _load_candidates(
    counts: dict[str, int] | None, model: str | Path, precision: str, path: str | Path | None
) -> tuple[CenteredSpace, list[str], Vectors]:
    """Return the space, the candidate words by descending frequency, and their vectors."""
    if path is not None:
        source = load_vectors(path)
        lowered = dict.fromkeys(word.lower().replace("_", " ") for word in source.words[:200_000])
        words = list(filter(_is_candidate, lowered))[:VOCABULARY_SIZE]
        space = CenteredSpace.from_baseline(source.lookup, source.lookup(words or source.words))
    else:
        encoder = load_encoder(str(model), precision)
        if counts is None:
            return _load_vocabulary(encoder)
        space = build_word_space(encoder)
    words = words if counts is None else list(counts)
    return space, words, space.embed_texts(words)


@lru_cache(1)  # the explorer calls this for each set of seeds
def _load_vocabulary(encoder: Encoder) -> tuple[CenteredSpace, list[str], Vectors]:
    space = build_word_space(encoder)
    with track_progress("Preparing the vocabulary (slow only once)"):
        words, vectors = load_vocabulary_vectors(encoder, VOCABULARY_SIZE)
    return space, words, center_vectors(vectors, space.center)
