"""The second stage of ranking, and the classifier of function words and names."""

import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from lexprism.senses.candidates import CandidateFinder
from lexprism.senses.coverage import COVERAGE_FEATURES, get_row_mask
from lexprism.senses.embedding import encode_texts, pool_word
from lexprism.senses.features import build_query, standardize
from lexprism.senses.grammar import GRAMMATICAL
from lexprism.senses.ranking import Ranker
from lexprism.senses.semcor import FUNCTION_WORD, NAME, VERBS_ONLY_PREFIX
from lexprism.senses.supplement import parse_marked_sentence, read_records

USES_PATH = Path(__file__).with_name("data") / "uses.txt"
GROUP_SHARES = {
    "semcor": 0.5,
    "wordnet": 0.16,
    "supplement": 0.22,
    "function": 0.07,
    "missing": 0.05,
}
"""The assumed mix of requests. "missing" is a supplement example with its sense removed."""
LEMMA_COUNT, MAX_SENSES, SENTENCE_COUNT, MAX_SENTENCE_LENGTH = 110, 14, 260, 130
GROUP_SENSE_LIMITS = {"supplement": 280, "function": 70, "semcor": 130, "wordnet": 0, "missing": 0}
"""The number of further senses that each group may require, which bounds the encoding time."""
CORRECT_ROWS = {"supplement": [1], "function": [2, 3], "missing": [2, 3]}
L2_PENALTY = 3e-4


class Example(NamedTuple):
    """A use. `key` is its sense, and `example_index` its position among the sense's examples."""

    group: str
    sentence: str
    start: int
    end: int
    key: str = ""
    example_index: int = -2


class LeaveOneOutStore:
    """Numbers each supplement example as a document, so that a query can exclude itself."""

    def __init__(self, store):
        self._store = store

    def iter_evidence(self, senses):
        for sense, evidence in zip(senses, self._store.iter_evidence(senses), strict=True):
            documents = np.arange(len(evidence.kinds))
            yield evidence._replace(documents=documents) if sense.synset is None else evidence


def read_semcor_tags(semcor):
    """Return the (tag, sentence, start, end) rows of short sentences, in random order."""
    names = [name for name in semcor.list_documents() if not name.startswith(VERBS_ONLY_PREFIX)]
    rows = [r for n in names for r in semcor.read_tags(n) if len(r[1]) <= MAX_SENTENCE_LENGTH]
    random.Random(0).shuffle(rows)
    return rows


def fit_function_words(encoder, statistics, dictionary, rows):
    """Fit a logistic regression that separates function words and names from content words."""
    counts, sentences = Counter(), dict.fromkeys(row[1] for row in rows[:SENTENCE_COUNT])
    for tag, sentence, start, end in rows:  # Add both uses of words such as "can" and "will".
        word = sentence[start:end].lower()
        if word in GRAMMATICAL and dictionary.senses(word):
            counts[word, tag == FUNCTION_WORD] += 1
            if counts[word, tag == FUNCTION_WORD] <= 3:
                sentences[sentence] = None
    tokens = encode_texts(encoder, list(sentences))
    rows = [
        (tag, text, start, end)
        for tag, text, start, end in rows
        if text in tokens and CandidateFinder(dictionary, text).find_candidates(start, end)
    ]
    vectors = np.array([pool_word(tokens[row[1]], [row[2:]]) for row in rows])
    labels = [row[0] in (FUNCTION_WORD, NAME) for row in rows]
    model = LogisticRegression(alpha=0.1).fit(standardize(vectors, statistics.words)[:, 0], labels)
    return np.append(model.coef_[0], model.intercept_).astype(np.float32), set(sentences)


def list_examples(dictionary, rows, excluded_sentences):
    """Sample uses of the words that both dictionaries list, and of other words from SemCor."""
    modern = defaultdict(list)
    for keys, marked in read_records(USES_PATH):
        lemma = keys.partition("%")[0].replace("_", " ")
        modern[lemma].append(Example("wordnet", *parse_marked_sentence(marked), keys.split()[0]))
    lemmas = [lemma for lemma in modern if 0 < len(dictionary.senses(lemma)) <= MAX_SENSES]
    lemmas = [lemma for lemma in lemmas if dictionary.senses(lemma)[-1].synset is None]
    lemmas = random.Random(0).sample(lemmas, LEMMA_COUNT)
    examples = [example for lemma in lemmas for example in modern[lemma]]
    for use in dictionary.iter_supplement_uses():
        if use.sense.lemma in lemmas:
            index = use.sense.examples.index(use.sentence)
            examples += [
                Example(group, *use[1:4], use.sense.key, index)
                for group in ("supplement", "missing")
            ]
    counts = Counter()
    for tag, sentence, start, end in rows:
        word, lemma = sentence[start:end].lower(), tag.partition("%")[0]
        is_function = tag in (FUNCTION_WORD, NAME)
        if sentence in excluded_sentences or not word.isalpha():
            continue
        if lemma in lemmas:
            quotas = {lemma: 1}
        elif is_function:
            quotas = {word: 3, tag: 50 if tag == FUNCTION_WORD else 20}
        else:
            quotas = {word: 3, "grammatical": 20} if word in GRAMMATICAL else {word: 1, "other": 90}
        if all(counts[key] < quota for key, quota in quotas.items()):
            candidates = CandidateFinder(dictionary, sentence).find_candidates(start, end)
            if 0 < len(candidates) <= (MAX_SENSES if lemma in lemmas or word in GRAMMATICAL else 6):
                counts.update(list(quotas))
                group = "function" if is_function else "semcor"
                examples.append(Example(group, sentence, start, end, tag))
    return examples


def build_queries(dictionary, examples, tokens):
    """Return the examples that have candidates, and their queries."""
    pairs = []
    for example in examples:
        candidates = CandidateFinder(dictionary, example.sentence).find_candidates(*example[2:4])
        has_correct = any(candidate.sense.key == example.key for candidate in candidates)
        if example.group == "missing":
            candidates = [c for c in candidates if c.sense.key != example.key]
        if candidates and (has_correct or example.group == "function"):
            query = build_query(example[1:4], candidates, tokens[example.sentence], is_tagged=False)
            pairs.append((example, query._replace(document=example.example_index)))
    return pairs


def fit_softmax(rows, is_possible, is_correct, groups):
    """Return the weights of the second stage, and print its accuracy on each group."""
    counts = Counter(groups)
    weights = np.array([GROUP_SHARES[group] / counts[group] for group in groups])
    # Cosines vary less than the other features, so penalize their weights less.
    scales = [10 if "definition" in name or "centroid" in name else 1 for name in COVERAGE_FEATURES]
    scales = np.array(scales) * [4 if "bias" in name else 1 for name in COVERAGE_FEATURES]

    def compute_logits(parameters):
        return np.where(is_possible, rows @ (parameters * scales), -1e4)

    def compute_loss(parameters):
        logits = compute_logits(parameters)
        losses = logsumexp(logits, 1) - logsumexp(np.where(is_correct, logits, -1e4), 1)
        return weights @ losses + L2_PENALTY * parameters @ parameters

    parameters = minimize(compute_loss, np.zeros(len(scales))).x
    hits = is_correct[np.arange(len(rows)), compute_logits(parameters).argmax(1)]
    print({str(g): f"{hits[np.array(groups) == g].mean():.0%} of {n}" for g, n in counts.items()})
    return dict(zip(COVERAGE_FEATURES, (parameters * scales).round(4).tolist(), strict=True))


def select_cases(pairs):
    """Keep, for each group, the (example, query) pairs with the fewest senses to embed."""
    selected, keys = [], set()
    for group, limit in GROUP_SENSE_LIMITS.items():
        members, size = [pair for pair in pairs if pair[0].group == group], len(keys)
        for pair in sorted(members, key=lambda pair: len(pair[1].candidates)):
            new_keys = {candidate.sense.key for candidate in pair[1].candidates} - keys
            if len(keys) + len(new_keys) <= size + limit:
                selected.append(pair)
                keys |= new_keys
    return selected


def fit_second_stage(ranker, pairs, function_weights):
    """Return the second-stage weights by setting."""
    groups, queries = [example.group for example, _ in pairs], [query for _, query in pairs]
    is_possible = np.array([get_row_mask(query) for query in queries])
    is_correct = np.array([np.isin(range(4), CORRECT_ROWS.get(group, [0])) for group in groups])
    ranker.store, ranker.function_weights = LeaveOneOutStore(ranker.store), function_weights
    rows = np.array([rows for _, rows in ranker.score_candidates(queries)], np.float64)
    weights = {"wordnet": fit_softmax(rows, is_possible, is_correct, groups)}
    rows[..., COVERAGE_FEATURES.index("missing_count")] = 0  # A glossary has no counts.
    return weights | {"glossary": fit_softmax(rows, is_possible, is_correct, groups)}


def fit_coverage(dictionary, semcor, encoder):
    """Return the second-stage weights by setting, and the function-word classifier."""
    ranker, tags = Ranker(dictionary, None, encoder), read_semcor_tags(semcor)
    function_weights, sentences = fit_function_words(encoder, ranker.statistics, dictionary, tags)
    examples = list_examples(dictionary, tags, sentences)
    tokens = encode_texts(encoder, [example.sentence for example in examples])
    pairs = select_cases(build_queries(dictionary, examples, tokens))
    return fit_second_stage(ranker, pairs, function_weights), function_weights
