"""The first stage of ranking and `same_sense`, fitted on SemCor.

Each use is treated as a new text: the tagged uses of its own document are excluded from the
evidence, and are subtracted from WordNet's counts.
"""

import random
import zlib
from collections import Counter, defaultdict
from itertools import batched, islice

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from lexprism.senses.candidates import CandidateFinder
from lexprism.senses.dictionary import PARTS_OF_SPEECH, TaggedUse
from lexprism.senses.embedding import encode_texts, pool_word
from lexprism.senses.evidence import EvidenceStore
from lexprism.senses.features import (
    FEATURES,
    VectorStatistics,
    build_query,
    compute_features,
    compute_moments,
    get_field,
    standardize,
)
from lexprism.senses.occurrences import tokenize
from lexprism.senses.pairs import compute_pair_features
from lexprism.senses.semcor import VERBS_ONLY_PREFIX

FREQUENT_LEMMA_USES, MAX_LEMMA_USES = 80, 40
"""The sample has every frequent lemma and a quarter of the others, each with at most 40 uses."""
COUNT_WEIGHT_FACTOR = 0.75
"""SemCor's counts transfer imperfectly. Of 1, 0.75 and 0.5, this fitted SemEval-2007 best."""
WORDNET_ONLY = ("semcor", "synonym", "related", "count", "class", "is_", "any_", "number_")
FEATURE_FILTERS = {
    "semcor": lambda name: True,
    "semcor without classes": lambda name: "class" not in name,
    "wordnet": lambda name: "semcor" not in name,
    "wordnet without classes": lambda name: "semcor" not in name and "class" not in name,
    # In a glossary, the number of examples is no evidence of a sense's frequency.
    "glossary": lambda name: (
        not any(part in name for part in WORDNET_ONLY)
        and ("examples" not in name or name.startswith("relative"))
    ),
}


def iter_encoded(encoder, items):
    """Yield each (document, use) with the token vectors of its sentence."""
    by_sentence = defaultdict(list)
    for item in items:
        by_sentence[item[1].sentence].append(item)
    for batch in batched(by_sentence, 512, strict=False):
        for sentence, tokens in encode_texts(encoder, batch).items():
            yield from ((*item, tokens) for item in by_sentence[sentence])


def fit_discriminants(vectors, labels, class_count):
    """Fit linear discriminants with shrinkage, scaled down because they are overconfident."""
    members = np.eye(class_count, dtype=np.float32)[labels]
    sizes = members.sum(axis=0)
    means = members.T @ vectors / np.maximum(sizes, 1)[:, None]
    within = (vectors.T @ vectors - (means.T * sizes) @ means) / len(vectors)
    within += 0.2 * np.trace(within) / len(within) * np.eye(len(within))
    weights = np.linalg.solve(within, means.T)
    return np.vstack([weights, -0.5 * (means.T * weights).sum(axis=0)]) / 4


def fit_word_statistics(encoder, items):
    """Return the moments of word vectors, and the discriminants of part of speech and field."""
    vectors, senses = [], []
    for _, use, tokens in iter_encoded(encoder, items):
        vectors.append(pool_word(tokens, [(use.start, use.end)]))
        senses.append(use.sense)
    moments = compute_moments(np.array(vectors[::4]))
    inputs = np.array([standardize(vector[:2], moments).ravel() for vector in vectors])
    pos_labels = [PARTS_OF_SPEECH.index(sense.pos) for sense in senses]
    pos_weights = fit_discriminants(inputs, pos_labels, len(PARTS_OF_SPEECH))
    field_weights = fit_discriminants(inputs, list(map(get_field, senses)), 45)
    return moments, np.hstack([pos_weights, field_weights]).astype(np.float32)


def iter_cases(encoder, wordnet, items, generator):
    """Yield (query, correct index, use) twice for each use: without and with its lemma and tag."""
    for document, use, tokens in iter_encoded(encoder, items):
        finder, span = CandidateFinder(wordnet, use.sentence), (use.start, use.end)
        words = [(t.start + use.start, t.end + use.start) for t in tokenize(use.word)]
        if " " in use.word and words:  # Select one word of a phrase.
            span = generator.choice([(a, b) for a, b in words if b - a > 3] or words[:1])
        # SemCor rarely tags a verb that is separated from its particle.
        untagged = [c for c in finder.find_candidates(*span) if len(c.spans) == 1]
        tagged = finder.find_candidates(use.start, use.end, use.sense.lemma, use.sense.pos)
        for is_tagged, candidates in ((False, untagged), (True, tagged)):
            keys = [candidate.sense.key for candidate in candidates]
            if len(keys) > 1 and use.sense.key in keys:
                query = build_query(use[1:4], candidates, tokens, is_tagged)
                yield query._replace(document=document), keys.index(use.sense.key), use


def subtract_document_counts(rows, queries, counts):
    """Remove each query's own document from the count features in `rows`."""
    senses = [(c.sense, query.document) for query in queries for c in query.candidates]
    remaining = np.array([max(s.count - counts[document, s.key], 0) for s, document in senses])
    columns = dict(zip(FEATURES, rows.T, strict=True))
    columns["count"][:] = np.log(remaining + 0.5)
    columns["count_zero"][:] = remaining == 0
    for pos in ("noun", "verb"):
        columns[f"count_{pos}"][:] = columns["count"] * columns[f"is_{pos}"]


def compute_softmax(logits, sizes):
    """Return the softmax within each consecutive group of `sizes`."""
    starts = sizes.cumsum() - sizes
    values = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(sizes))
    return values / np.add.reduceat(values, starts).repeat(sizes)


def fit_weights(rows, sizes, targets, sample_weights):
    """Fit a conditional logistic regression in whitened coordinates, which converges quickly."""
    starts = sizes.cumsum() - sizes
    correct, sample_weights = starts + targets, sample_weights / sample_weights.sum()
    rows = rows - (np.add.reduceat(rows, starts) / sizes[:, None]).astype("f4").repeat(sizes, 0)
    scale = rows.std(axis=0) + 1e-6
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows) / np.outer(scale, scale))
    basis = axes / np.sqrt(variances + 0.01) / scale[:, None]

    def compute_loss(coordinates):
        weights = basis @ coordinates
        residuals = compute_softmax((rows @ weights.astype("f4")).astype("f8"), sizes)
        loss = -sample_weights @ np.log(residuals[correct]) + 5e-4 * ((weights * scale) ** 2).sum()
        residuals[correct] -= 1
        gradient = (residuals * sample_weights.repeat(sizes)).astype("f4") @ rows
        return loss, basis.T @ (gradient + 1e-3 * weights * scale**2)

    initial = np.zeros(len(basis))
    return basis @ minimize(compute_loss, initial, jac=True, method="L-BFGS-B", tol=1e-7).x


def sample_pairs(cases, generator):
    """Return (index, index, is_same) triples, with equally many of each class for each word.

    WordNet's distinctions are very fine, so two nouns or verbs differ only across fields.
    """
    by_word = defaultdict(list)
    for index, (query, _, use) in enumerate(cases):
        if not query.is_tagged and " " not in use.word:
            by_word[use.sense.lemma, use.sense.pos].append((index, query.document, use.sense))
    pairs = []
    for (_, pos), uses in by_word.items():
        by_class = {True: [], False: []}
        for _ in range(2 * len(uses)):
            (i, first_document, a), (j, second_document, b) = map(generator.choice, (uses, uses))
            is_clear = a == b or pos not in ("noun", "verb") or get_field(a) != get_field(b)
            if first_document != second_document and is_clear:
                by_class[a == b].append((i, j, a == b))
        pairs += [p for both in islice(zip(*by_class.values(), strict=False), 5) for p in both]
    return pairs


def fit_same_sense(queries, pairs, probabilities, store, statistics):
    """Return the weights of `same_sense`, for words with and without candidates."""
    rows = compute_pair_features(
        [(queries[i], queries[j]) for i, j, _ in pairs],
        [(probabilities[i], probabilities[j]) for i, j, _ in pairs],
        store,
        statistics,
    )
    labels = [is_same for _, _, is_same in pairs]
    return [
        LogisticRegression(alpha=0.1, fit_intercept=False)
        .fit(inputs, labels)
        .coef_[0]
        .round(4)
        .tolist()
        for inputs in (rows, rows * (np.arange(rows.shape[1]) < 4))
    ]


def read_uses(wordnet, semcor, generator):
    """Return the (document, use) pairs of each lemma, and each document's sense counts."""
    items, counts = [], Counter()
    for document, name in enumerate(semcor.list_documents()):
        for tag, sentence, start, end in semcor.read_tags(name):
            if sense := wordnet.get_sense(tag):
                counts[document, tag] += 1
                if not name.startswith(VERBS_ONLY_PREFIX):
                    use = TaggedUse(sentence[start:end], sentence, start, end, sense)
                    items.append((document, use))
    generator.shuffle(items)
    by_lemma = defaultdict(list)
    for item in items:
        by_lemma[item[1].sense.lemma.lower()].append(item)
    return by_lemma, counts


def fit_ranking(dictionary, semcor, encoder):
    """Return the settings `weights` and `same_sense`, and the encoder's vector statistics."""
    generator, store = random.Random(0), EvidenceStore(dictionary, semcor, encoder)
    by_lemma, counts = read_uses(dictionary.wordnet, semcor, generator)
    sample, lemma_weights = [], {}
    for lemma, uses in by_lemma.items():
        is_frequent = len(uses) >= FREQUENT_LEMMA_USES
        if is_frequent or zlib.crc32(lemma.encode()) % 4 == 0:
            sample += uses[:MAX_LEMMA_USES]
            lemma_weights[lemma] = min(len(uses) / MAX_LEMMA_USES, 6) if is_frequent else 4
    cases = list(iter_cases(encoder, dictionary.wordnet, sample, generator))
    queries, targets, uses = zip(*cases, strict=True)
    senses = list(dict.fromkeys(c.sense for query in queries for c in query.candidates))
    entries = compute_moments(np.array([item.entry for item in store.iter_evidence(senses[::4])]))
    items = [item for group in by_lemma.values() for item in group[:MAX_LEMMA_USES]]
    words, classes = fit_word_statistics(encoder, items)
    statistics = VectorStatistics(words, entries, classes)
    rows = compute_features(queries, store, statistics)
    subtract_document_counts(rows, queries, counts)

    sizes = np.array([len(query.candidates) for query in queries])
    sample_weights = np.array([lemma_weights[use.sense.lemma.lower()] for use in uses])
    pairs, settings = sample_pairs(cases, random.Random(0)), {"weights": {}, "same_sense": {}}
    for setting, is_included in FEATURE_FILTERS.items():
        names = [name for name in FEATURES if is_included(name)]
        inputs = rows[:, [FEATURES.index(name) for name in names]]
        weights = fit_weights(inputs, sizes, np.array(targets), sample_weights)
        weights[[name.startswith("count") for name in names]] *= COUNT_WEIGHT_FACTOR
        settings["weights"][setting] = dict(zip(names, weights.round(4).tolist(), strict=True))
        probabilities = np.split(compute_softmax(inputs @ weights, sizes), sizes.cumsum()[:-1])
        hits = np.array([values.argmax() for values in probabilities]) == targets
        print(f"{setting}: {np.average(hits, weights=sample_weights):.1%} of {len(cases):,}")
        if setting in ("wordnet", "glossary"):
            settings["same_sense"][setting] = fit_same_sense(
                queries, pairs, probabilities, store, statistics
            )
    return settings, statistics
