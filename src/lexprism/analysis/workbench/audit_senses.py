"""The senses of a category's terms in a corpus, and flags for those unrelated to the category.

Only the terms that drive the counts are checked, each in a random sample of its uses, so the
encoding time is independent of the corpus size.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lexprism.analysis.workbench.audit_counts import CorpusCounts
from lexprism.analysis.workbench.audit_results import (
    CategoryAudit,
    Driver,
    SenseFlag,
    SenseUse,
    TermSenses,
)
from lexprism.analysis.workbench.audit_terms import TermAudit
from lexprism.corpus import Corpus
from lexprism.encoders import Vectors
from lexprism.lexicon import Category
from lexprism.senses import Definer, Definition
from lexprism.senses.grammar import GRAMMATICAL
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.words import iter_token_spans

MAX_USES_PER_TERM = 20
_MIN_DRIVER_SHARE = 0.02
_LARGE_SAMPLE_SIZE = 10
_MAX_EXAMPLES = 3
_CONTEXT_CHARACTERS = 250  # characters on each side of a use
# A sense fits a category if its gloss's cosine with the category reaches a threshold: a ratio of
# the cosine of the word's closest sense, clipped to a range.
_MAX_THRESHOLD, _MIN_THRESHOLD, _THRESHOLD_RATIO = 0.3, 0.1, 0.55

Use = tuple[str, int, int]


def rank_driver_terms(audits: Sequence[CategoryAudit]) -> list[str]:
    """Return the terms that drive the categories' counts, by descending importance."""
    importances: dict[str, float] = defaultdict(float)
    for category in audits:
        for driver in category.usage.drivers if category.usage else ():
            # WordNet has no function words, and would resolve "he" to helium.
            if driver.share >= _MIN_DRIVER_SHARE and driver.term not in GRAMMATICAL:
                # Weight by the count, so that rare categories do not dominate.
                importances[driver.term] += driver.share * np.log1p(driver.count)
    return sorted(importances, key=lambda term: -importances[term])


def sample_uses(corpus: Corpus, counts: CorpusCounts, terms: Sequence[str]) -> dict[str, list[Use]]:
    """Return a random sample of each term's uses, as a sentence and character offsets."""
    matcher, rng = counts.matcher, np.random.default_rng(0)
    term_indices = {term: index for index, term in enumerate(matcher.terms)}
    totals = {term_indices[term]: counts.term_counts[term_indices[term]] for term in terms}
    sample_offsets = {
        t: rng.choice(n, min(n, MAX_USES_PER_TERM), replace=False) for t, n in totals.items()
    }
    uses: dict[str, list[Use]] = {term: [] for term in terms}
    for texts in corpus.iter_texts("Sampling the terms' uses"):
        tally = matcher.tally(texts)
        matches, counted = tally.found, np.unique(tally.use)
        selected = []
        for term, offsets in sample_offsets.items():
            entries = counted[matches.term[counted] == term]
            selected += entries[offsets[(offsets >= 0) & (offsets < len(entries))]].tolist()
            offsets -= len(entries)
        row, spans = -1, []
        for use in sorted(selected):
            if matches.text[use] != row:
                row = matches.text[use]
                spans = list(iter_token_spans(texts[row]))
            start, end = spans[matches.first_token[use]][0], spans[matches.end_token[use] - 1][1]
            uses[matcher.terms[matches.term[use]]].append(_crop_to_sentence(texts[row], start, end))
    return uses


def _crop_to_sentence(text: str, start: int, end: int) -> Use:
    offset = max(start - _CONTEXT_CHARACTERS, 0)
    text, start, end = text[offset : end + _CONTEXT_CHARACTERS], start - offset, end - offset
    spans = [(a, b) for a, b in find_sentence_spans(text) if a < end and b > start] or [
        (start, end)
    ]
    first, last = min(spans[0][0], start), max(spans[-1][1], end)
    return text[first:last], start - first, end - first


class SenseAudit:
    """Defines the sampled uses once, and then audits them for any category."""

    def __init__(self, uses: Mapping[str, list[Use]], definer: Definer, terms: TermAudit) -> None:
        self._terms = terms
        definitions = iter(
            definer.define_many([u for entries in uses.values() for u in entries], xsense=False)
        )
        self._definitions = {
            term: [next(definitions) for _ in entries] for term, entries in uses.items()
        }
        defined = [d for entries in self._definitions.values() for d in entries if d is not None]
        lemmas = {
            name for d in defined for name in (d.lemma or "", *(a.lemma for a in d.alternatives))
        }
        candidate_keys = {key for d in defined for key in _get_sense_probabilities(d)}
        self._senses = {
            sense.key: sense
            for lemma in sorted(lemmas)
            for sense in definer.dictionary.senses(lemma)
            if sense.key in candidate_keys
        }
        # The headword is left out of its gloss, since all its senses share it.
        glosses = [
            ", ".join([*[word for word in s.synonyms if word != s.lemma][:4], s.definition])
            for s in self._senses.values()
        ]
        self._glosses = dict(zip(self._senses, terms.space.embed_texts(glosses), strict=True))

    def audit_category(self, category: Category, audit: CategoryAudit) -> CategoryAudit:
        """Return `audit` with the senses of its sampled drivers."""
        drivers = audit.usage.drivers if audit.usage else ()
        checked = [driver for driver in drivers if any(self._definitions.get(driver.term, ()))]
        if not checked:
            return audit
        term_results = [
            self._audit_term(d, self._terms.compute_direction_without(category, d.term))
            for d in checked
        ]
        flags = sorted(
            (f for _, entries in term_results for f in entries), key=lambda f: -f.share_at_stake
        )
        return replace(
            audit,
            term_senses=tuple(senses for senses, _ in term_results),
            senses=tuple(flags),
            share_checked=sum(driver.share for driver in checked),
            share_at_stake=float(sum(flag.share_at_stake for flag in flags)),
        )

    def _audit_term(self, driver: Driver, direction: Vectors) -> tuple[TermSenses, list[SenseFlag]]:
        sampled = self._definitions[driver.term]
        uses = [use for use in sampled if use is not None]
        cosines = {
            key: float(self._glosses[key] @ direction)
            for use in uses
            for key in _get_sense_probabilities(use)
        }
        threshold = np.clip(
            _THRESHOLD_RATIO * max(cosines.values()), _MIN_THRESHOLD, _MAX_THRESHOLD
        )
        fits = {key: bool(value >= threshold) for key, value in cosines.items()}
        groups: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for use in uses:
            # Fine-grained senses are often confused, so sum the probabilities by fit first.
            probabilities = _get_sense_probabilities(use)
            unrelated_mass = sum(
                probability for key, probability in probabilities.items() if not fits[key]
            )
            is_related = unrelated_mass <= sum(probabilities.values()) / 2
            sense = max(
                (key for key in probabilities if fits[key] == is_related),
                key=probabilities.__getitem__,
            )
            groups[sense].append((probabilities[sense], use.sentence))
        # A single unrelated use in a large sample is usually a disambiguation error.
        is_reportable = (
            len(uses) < _LARGE_SAMPLE_SIZE
            or sum(len(entries) for k, entries in groups.items() if not fits[k]) > 1
        )
        senses, flags = [], []
        for key, entries in sorted(groups.items(), key=lambda group: -len(group[1])):
            share, definition = len(entries) / len(sampled), self._senses[key].definition
            senses.append(SenseUse(key, definition, share, fits[key]))
            if is_reportable and not fits[key]:
                ranked_sentences = dict.fromkeys(
                    sentence for _, sentence in sorted(entries, reverse=True)
                )
                examples = tuple(ranked_sentences)[:_MAX_EXAMPLES]
                flags.append(
                    SenseFlag(driver.term, key, definition, share, share * driver.share, examples)
                )
        return TermSenses(driver.term, len(sampled), tuple(senses)), flags


def _get_sense_probabilities(use: Definition) -> dict[str, float]:
    """Return the probability of each candidate sense of `use`."""
    return {use.sense or "": use.confidence or 0.0} | {
        a.sense: a.confidence for a in use.alternatives
    }
