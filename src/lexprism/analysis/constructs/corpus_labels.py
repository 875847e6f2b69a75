"""Matching a coding sheet to the corpus that it was drawn from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexprism.analysis.constructs.digests import find_training_texts, hash_texts, normalize_text
from lexprism.analysis.constructs.labels import (
    CLUSTER_COLUMN,
    PROBABILITY_COLUMN,
    QUESTION_COLUMN,
    ROW_COLUMN,
    read_labels,
    read_probabilities,
)
from lexprism.analysis.constructs.measures import Floats, Indices, Mask
from lexprism.analysis.prediction_powered import MIN_LABELS
from lexprism.corpus import Corpus, CorpusSource, open_corpus
from lexprism.corpus.opening import open_source_table
from lexprism.errors import InputError, emit_warning, format_names
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.tables.numbers import parse_numbers

_MIN_COVERAGE = 0.7  # of the corpus, by the sheet's inverse probabilities


class CorpusLabels(NamedTuple):
    """Each corpus row's label and sampling probability, with NaN for an unlabelled row."""

    values: Floats
    probabilities: Floats


def read_validation_labels(source: CorpusSource, scored: ScoredCorpus) -> dict[str, CorpusLabels]:
    """Return the labels of a random sample of `scored`, for prediction-powered inference.

    Args:
        source: A coding sheet. Without sampling probabilities, it is a simple random sample.
        scored: The corpus that the sheet was drawn from, or a filtered part of it.
    """
    corpus = scored.corpus
    sheet = open_sheet(source, corpus, scored.categories)
    indices = locate_sheet_rows(sheet, corpus)
    labels = read_labels(sheet, scored.categories)
    probabilities = read_probabilities(sheet)
    if probabilities is None:
        probabilities = np.ones(len(sheet))
    elif np.isnan(probabilities).all():
        raise InputError(
            f"The sheet has no {PROBABILITY_COLUMN}, since its texts were selected for training. "
            "A correction needs a random or stratified sample."
        )
    elif np.nansum(1 / probabilities) < _MIN_COVERAGE * corpus.has_text.sum():
        emit_warning(
            f"The sheet represents {np.nansum(1 / probabilities):,.0f} of the "
            f"{corpus.has_text.sum():,} texts. If it was drawn with --where, pass the same "
            "--where here. If it was drawn with --labeled, append that sheet's rows to it."
        )
    digests, results = hash_texts(corpus.texts), {}
    for category, own in labels.items():
        is_used = (indices >= 0) & ~np.isnan(own.values)
        values, weights = np.full((2, len(corpus)), np.nan)
        values[indices[is_used]] = own.values[is_used]
        weights[indices[is_used]] = 1 / probabilities[is_used]
        is_labeled, is_trained = ~np.isnan(values), find_training_texts(digests, [scored], category)
        if (is_labeled & ~is_trained).sum() < min(MIN_LABELS, is_labeled.sum() / 2):
            raise InputError(
                f"{category!r} was trained on the texts of this sheet, so they understate its "
                "error. Label a second sample (lexprism sample --labeled SHEET), or use the "
                "untrained lexicon."
            )
        # Errors on training texts are smaller, so their labels represent only training texts.
        for is_member in (is_trained, corpus.has_text & ~is_trained):
            _calibrate_weights(weights, is_labeled & is_member, int(is_member.sum()))
        results[category] = CorpusLabels(values, 1 / weights)
    return results


def open_sheet(source: CorpusSource, corpus: Corpus, categories: Sequence[str]) -> Corpus:
    """Open a coding sheet, whose text column has the name that it has in `corpus` if possible."""
    if isinstance(source, Corpus):
        return source
    names = [ROW_COLUMN, CLUSTER_COLUMN, PROBABILITY_COLUMN, *categories]
    table = open_source_table(source, {}, names)
    text_column = corpus.text_column if corpus.text_column in table.columns else None
    return open_corpus(table, columns=names, text_column=text_column)


def get_input_row_numbers(corpus: Corpus) -> Indices:
    """Return each row's number in the original input, which sentences or questions share."""
    if corpus.roles.row is None:
        return corpus.row_numbers
    return np.asarray(parse_numbers(corpus.frame[corpus.roles.row]).to_numpy(), np.int64)


def locate_sheet_rows(sheet: Corpus, corpus: Corpus) -> Indices:
    """Return the index in `corpus` of each row of `sheet`, or -1 if a filter excludes it."""
    has_rows = ROW_COLUMN in sheet.columns
    sheet_texts = list(map(normalize_text, sheet.texts))
    sheet_rows = parse_numbers(sheet.frame[ROW_COLUMN]).to_list() if has_rows else [0] * len(sheet)
    corpus_rows = get_input_row_numbers(corpus) if has_rows else np.zeros(len(corpus), np.int64)
    candidates: dict[tuple[float | None, str], list[int]] = defaultdict(list)
    for index in np.flatnonzero(np.isin(corpus_rows, [row or 0 for row in sheet_rows])).tolist():
        candidates[corpus_rows[index], normalize_text(corpus.texts[index])].append(index)
    present_rows = {row for row, _ in candidates}
    is_filtered = bool(corpus.steps) and len(corpus) < corpus.report.input_row_count
    indices, mismatches = np.full(len(sheet), -1), []
    for index, (row, text) in enumerate(zip(sheet_rows, sheet_texts, strict=True)):
        matches = candidates.get((row, text)) if text else None
        if matches and corpus.roles.question and QUESTION_COLUMN in sheet.columns:
            questions, question = (
                corpus.frame[corpus.roles.question],
                sheet.frame[QUESTION_COLUMN][index],
            )
            matches = [match for match in matches if questions[match] == question]
        if matches and len(matches) > 1 and not has_rows:
            raise InputError(
                f"The text in row {sheet.row_numbers[index]} of the sheet occurs {len(matches)} "
                f"times in the corpus. Add a column {ROW_COLUMN!r} with each text's row number."
            )
        if matches:
            indices[index] = matches[0]
        elif text and not (is_filtered and not (has_rows and row in present_rows)):
            mismatches.append(str(sheet.row_numbers[index]))
    if mismatches or (indices < 0).all():
        raise InputError(
            f"The sheet does not match the corpus: the texts in {len(mismatches) or 'all'} of its "
            f"rows ({format_names(mismatches, 3) or 'from 1'}) are not at the recorded row of the "
            "corpus. Pass the file that was sampled, with the same rows in the same order."
        )
    return indices


def _calibrate_weights(weights: Floats, is_labeled: Mask, row_count: int) -> None:
    """Scale the weights at `is_labeled` in place, so that they sum to `row_count`."""
    is_selected = is_labeled & np.isnan(weights)  # not sampled at random: represents only itself
    is_random = is_labeled & ~is_selected
    if is_random.any():
        scaled = weights[is_random] * (row_count - is_selected.sum()) / weights[is_random].sum()
        weights[is_random] = np.maximum(scaled, 1)
    weights[is_selected] = 1
