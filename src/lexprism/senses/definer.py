"""`Definer`: word sense disambiguation, from words in their sentences to definitions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from typing import Any

import numpy as np

from lexprism import progress
from lexprism.encoders import DEFAULT_MODEL, Encoder, Vectors, load_encoder
from lexprism.errors import emit_warning
from lexprism.senses import grammar
from lexprism.senses.candidates import Candidate, CandidateFinder, filter_by_query
from lexprism.senses.dictionary import Dictionary
from lexprism.senses.embedding import TextSpan, encode_texts
from lexprism.senses.features import Query, build_query
from lexprism.senses.glossary import Glossary
from lexprism.senses.ranking import Ranker
from lexprism.senses.results import Definition, RankedSense
from lexprism.senses.semcor import SemCor, find_semcor
from lexprism.senses.supplement import load_dictionary
from lexprism.senses.uses import Use, extract_passages, find_use

NO_SENSE_THRESHOLD = 0.5
"""Above this probability that no candidate is correct, the result has no definition."""
_PASSAGES_PER_BATCH = 256
_RANKING_BATCH_SIZE = 4096
"""The number of uses that share one read of their senses' vectors from the cache."""


class Definer:
    """Selects the senses of words in their sentences. Resources are loaded on first use.

    Args:
        glossary: A `Glossary`, or the source of one, to use instead of WordNet and its supplement.
        model: The encoder. Confidences are calibrated for the default only.
        precision: "fast" or "exact", as for `Scorer`.
        semcor: Whether to compare with SemCor's tagged sentences, if SemCor is installed.

    >>> definer = Definer({"bass": ["a kind of fish", "a low guitar"]})
    >>> definer.define("bass", "We caught two bass in the lake.", xsense=False).definition
    'a kind of fish'
    """

    def __init__(
        self,
        glossary: object = None,
        *,
        model: str = DEFAULT_MODEL,
        precision: str = "fast",
        semcor: bool = True,
    ) -> None:
        self._glossary, self._model, self._precision = glossary, model, precision
        self._use_semcor = semcor and glossary is None

    @cached_property
    def dictionary(self) -> Dictionary:
        """WordNet with its supplement, or the glossary."""
        if self._glossary is None:
            return load_dictionary()
        return self._glossary if isinstance(self._glossary, Glossary) else Glossary(self._glossary)

    @cached_property
    def _semcor(self) -> SemCor | None:
        return find_semcor() if self._use_semcor else None

    @cached_property
    def _encoder(self) -> Encoder:
        return load_encoder(self._model, self._precision)

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self.dictionary, self._semcor, self._encoder)

    def define(
        self,
        word: str,
        sentence: str,
        *,
        start: int | None = None,
        lemma: str | None = None,
        pos: str | None = None,
        xsense: bool = True,
    ) -> Definition:
        """Return the meaning of one word. The arguments are those of `lexprism.define`."""
        use, other_spans = find_use(self.dictionary, word, sentence, start, lemma, pos)
        if other_spans:
            offsets = ", ".join(str(span[0]) for span in other_spans[:10])
            emit_warning(
                f"{word!r} occurs {len(other_spans) + 1} times, and the one at offset {use.start} "
                f"is defined. For another, set start (--start) to {offsets}."
            )
        [(_, result)] = self.iter_definitions([use], xsense=xsense)
        return result

    def define_many(
        self, uses: Iterable[Sequence[Any]], *, xsense: bool = False
    ) -> list[Definition | None]:
        """Return the meaning of each use, or None if the dictionary has no sense for it.

        Args:
            uses: (sentence, start, end) tuples, optionally followed by a lemma and a tag.
            xsense: Whether to add xSense's output. Every use then has a result.
        """
        requests = [Use(*use) for use in uses]
        requests = [use._replace(pos=grammar.parse_pos(use.pos)) for use in requests]
        results: list[Definition | None] = [None] * len(requests)
        for index, result in self.iter_definitions(requests, xsense=xsense):
            if xsense or result.source == "dictionary":
                results[index] = result
        return results

    def define_table(self, table: Any) -> Any:
        """Append the columns `sense`, `definition`, `confidence`, `source` and `dictionary`.

        Args:
            table: A file or data frame with the columns `word` and `sentence`, and optionally
                `start`, `lemma` and `pos`. The result is pandas for pandas, and otherwise polars.
        """
        from lexprism.senses.table import append_definitions

        return append_definitions(self.dictionary, self.iter_definitions, table)

    def same_sense(self, pairs: Iterable[tuple[Sequence[Any], Sequence[Any]]]) -> list[float]:
        """Return the probability that each pair of uses has one meaning, from even prior odds.

        Args:
            pairs: Pairs of (word, sentence) or (word, sentence, start) tuples.
        """
        uses = [
            find_use(self.dictionary, *use)[0] for first, second in pairs for use in (first, second)
        ]
        queries = dict(self._iter_queries(uses, encode_all=True))
        query_pairs = [(queries[index], queries[index + 1]) for index in range(0, len(uses), 2)]
        return self._ranker.compare_pairs(query_pairs)

    def iter_definitions(
        self, uses: Sequence[Use], *, xsense: bool = False
    ) -> Iterator[tuple[int, Definition]]:
        """Yield (index in `uses`, result) pairs in any order. Each passage is encoded once."""
        for batch in batched(self._iter_queries(uses, xsense), _RANKING_BATCH_SIZE, strict=False):
            indices, queries = zip(*batch, strict=True)
            listed = [query for query in queries if query.candidates]
            probabilities = iter(self._ranker.compute_probabilities(listed) if listed else [])
            empty = np.zeros(0, np.float32)
            results = [
                self._build_result(
                    uses[index], query, next(probabilities) if query.candidates else empty
                )
                for index, query in batch
            ]
            if xsense:
                from lexprism.senses.generation import add_accounts

                results = add_accounts(results, queries, self._encoder)
            yield from zip(indices, results, strict=True)

    def _iter_queries(self, uses: Sequence[Use], encode_all: bool) -> Iterator[tuple[int, Query]]:
        """Yield (index, query) pairs. A word without candidates has vectors if `encode_all`."""
        passages = extract_passages(uses)
        groups: dict[str, list[int]] = {}
        for index, (text, _, _) in enumerate(passages):
            groups.setdefault(text, []).append(index)
        # Sort by word, so that a batch needs the vectors of few senses.
        texts = sorted(groups, key=lambda text: text[slice(*passages[groups[text][0]][1:])].lower())
        with progress.track_progress("Selecting senses", len(uses)) as advance:
            for batch in batched(texts, _PASSAGES_PER_BATCH, strict=False):
                lookups = {}
                for text in batch:
                    finder = CandidateFinder(self.dictionary, text)
                    for index in groups[text]:
                        lookups[index] = self._find_candidates(finder, uses[index], passages[index])
                needed = [
                    passages[i][0] for i, lookup in lookups.items() if encode_all or lookup[0]
                ]
                tokens = encode_texts(self._encoder, needed) if needed else {}
                for index, (candidates, is_tagged) in lookups.items():
                    passage = passages[index]
                    if passage[0] in tokens:
                        yield index, build_query(passage, candidates, tokens[passage[0]], is_tagged)
                    else:
                        yield index, Query(passage, [], {})
                advance(len(lookups))

    def _find_candidates(
        self, finder: CandidateFinder, use: Use, passage: TextSpan
    ) -> tuple[list[Candidate], bool]:
        """Return the candidates, and whether the user's part of speech restricted them."""
        fallbacks = [(use.lemma, use.pos), (use.lemma, None), (None, use.pos), (None, None)]
        for lemma, pos in dict.fromkeys(fallbacks):
            if candidates := finder.find_candidates(*passage[1:], lemma, pos):
                if (lemma, pos) != fallbacks[0]:
                    emit_warning(
                        f"A lemma or part of speech was ignored: {self.dictionary.name} lists the "
                        "word, but has no such entry for it."
                    )
                if use.query and not lemma:
                    candidates = filter_by_query(self.dictionary, use.query, candidates)
                return candidates, pos is not None
        return [], False

    def _build_result(self, use: Use, query: Query, probabilities: Vectors) -> Definition:
        location = (use.sentence[use.start : use.end], use.sentence, use.start, use.end)
        order = np.argsort(-probabilities, kind="stable").tolist()
        senses = [query.candidates[index].sense for index in order]
        confidences = probabilities[order].astype(np.float64).round(4).tolist()
        ranked = tuple(
            RankedSense(s.key, s.lemma, s.pos, s.definition, confidence, s.dictionary)
            for s, confidence in zip(senses, confidences, strict=True)
        )
        no_sense = round(max(0.0, 1 - float(probabilities.sum())), 4)
        # A glossary's entries are often terse, so its best sense is kept, with a low confidence.
        if not ranked or (no_sense > NO_SENSE_THRESHOLD and self._glossary is None):
            return Definition(
                *location,
                definition="",
                source="none",
                alternatives=ranked,
                no_sense_probability=no_sense,
                dictionary=self.dictionary.name,
                semcor=self._semcor is not None,
            )
        return Definition(
            *location,
            source="dictionary",
            **vars(ranked[0]),
            synonyms=tuple(word for word in senses[0].synonyms if word != senses[0].lemma),
            examples=senses[0].examples,
            alternatives=ranked[1:],
            no_sense_probability=no_sense,
            semcor=self._semcor is not None,
        )
