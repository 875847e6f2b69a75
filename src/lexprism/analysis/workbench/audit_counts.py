"""A lexicon's match statistics in a corpus, accumulated in one pass and constant memory."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexprism.analysis.workbench.audit_results import Driver, Usage
from lexprism.analysis.workbench.audit_terms import compute_cronbach_alpha
from lexprism.corpus import Corpus
from lexprism.lexicon import Matcher

_MAX_DRIVERS = 10


class CorpusCounts:
    """Sums over a corpus. The sparse arrays have the shape (categories, terms)."""

    def __init__(self, matcher: Matcher, corpus: Corpus) -> None:
        self.matcher = matcher
        self.text_count = self.word_count = self.matched_word_count = 0
        self.term_counts = np.zeros(len(matcher.terms), np.int64)
        self._shape = (len(matcher.lexicon), len(matcher.terms))
        self._counts, self._weighted_counts, self._sums, self._squares = (
            csr_array(self._shape) for _ in range(4)
        )
        self._total_squares, self._matched_text_counts = np.zeros((2, len(matcher.lexicon)))
        for texts in corpus.iter_texts("Counting the corpus"):
            self._add_texts(texts)

    def _add_texts(self, texts: list[str]) -> None:
        match_indices, category, weight, words, matches = self.matcher.tally(texts)
        row, term = matches.text[match_indices], matches.term[match_indices]
        counted_matches = np.unique(match_indices)
        self.text_count += len(texts)
        self.word_count += int(matches.word_counts.sum())
        self.matched_word_count += int(matches.words[counted_matches].sum())
        self.term_counts += np.bincount(
            matches.term[counted_matches], minlength=len(self.term_counts)
        )
        percent = 100 * weight * words / np.maximum(matches.word_counts[row], 1)
        self._counts += csr_array((words, (category, term)), self._shape)
        self._weighted_counts += csr_array((np.abs(weight) * words, (category, term)), self._shape)
        self._sums += csr_array((percent, (category, term)), self._shape)
        # Sum each text's matches before squaring: by term, then by category.
        cells = row * self._shape[0] + category
        first_indices, sums = _sum_by_key(cells * self._shape[1] + term, percent)
        self._squares += csr_array(
            (sums**2, (category[first_indices], term[first_indices])), self._shape
        )
        first_indices, sums = _sum_by_key(cells, percent)
        self._total_squares += np.bincount(category[first_indices], sums**2, self._shape[0])
        self._matched_text_counts += np.bincount(category[first_indices], minlength=self._shape[0])

    def compute_usage(self, column: int) -> Usage:
        """Return the statistics of the category at `column`."""
        counts, weighted_counts, sums, squares = (
            table[[column]].toarray()[0]
            for table in (self._counts, self._weighted_counts, self._sums, self._squares)
        )
        used_terms = np.flatnonzero(counts)
        means = sums[used_terms] / self.text_count
        item_variances = (squares[used_terms] / self.text_count - means**2).sum()
        total_variance = self._total_squares[column] / self.text_count - means.sum() ** 2
        shares = weighted_counts / (weighted_counts.sum() or 1)
        top_terms = used_terms[np.argsort(-shares[used_terms], kind="stable")[:_MAX_DRIVERS]]
        return Usage(
            int(counts.sum()),
            float(self._matched_text_counts[column] / self.text_count),
            len(used_terms),
            compute_cronbach_alpha(len(used_terms), item_variances, total_variance),
            tuple(
                Driver(self.matcher.terms[t], int(counts[t]), float(shares[t])) for t in top_terms
            ),
        )


def _sum_by_key(
    keys: NDArray[np.int64], values: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Return the first index of each distinct key, and the sum of its values."""
    _, first_indices, groups = np.unique(keys, return_index=True, return_inverse=True)
    return first_indices, np.asarray(np.bincount(groups, values), np.float64)
