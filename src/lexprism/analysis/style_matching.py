"""Language style matching (Ireland and Pennebaker 2010) between the speakers of conversations."""

from dataclasses import dataclass
from itertools import combinations
from typing import Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.corpus import Corpus, CorpusOptions, CorpusSource, open_corpus
from lexprism.errors import InputError, emit_warning, format_names
from lexprism.lexicon.style import ANALYTIC_SIGNS
from lexprism.scoring import Scorer
from lexprism.scoring.pooling import ScorePool
from lexprism.scoring.scored_input import score_corpus

WORD_CLASSES = (*ANALYTIC_SIGNS, "quantifier")
MAX_PAIRS = 200_000
_MAX_SHUFFLED_PARTNERS = 100
_MIN_RELIABLE_WORDS = 50

type Indices = NDArray[np.int64]
type Rates = NDArray[np.float64]


@dataclass(frozen=True)
class StyleMatching:
    """The result of `style_matching`.

    Args:
        table: A row for each pair of speakers in each conversation: `conversation`, `speaker_a`,
            `speaker_b`, `style_matching`, `baseline`, `difference`, `word_count_a`, `word_count_b`,
            and the matching in each word class.
    """

    table: pl.DataFrame

    @property
    def summary(self) -> str:
        """One sentence with the mean matching and its baseline."""
        mean, baseline = self.table.select("style_matching", "baseline").mean().row(0)
        pairs = f"{len(self.table):,} pair{'s' * (len(self.table) > 1)}"
        prefix = f"Mean style matching of {pairs} is {mean:.3f}"
        if baseline is None:
            return f"{prefix}. A baseline needs a second conversation."
        return f"{prefix}, against {baseline:.3f} with shuffled partners."

    def __repr__(self) -> str:
        return f"<StyleMatching: {self.summary}>"

    def _repr_html_(self) -> str:
        from lexprism.views.markup import add_stylesheet
        from lexprism.views.tables import render_table

        rows = self.table.drop(WORD_CLASSES).to_dicts()
        return add_stylesheet(render_table(rows, caption=self.summary, digits=3))


def style_matching(
    data: CorpusSource,
    *,
    conversation: str | None = None,
    speaker: str | None = None,
    seed: int = 0,
    **options: Unpack[CorpusOptions],
) -> StyleMatching:
    """Measure how similarly each pair of speakers in a conversation uses function words.

    Args:
        data: Transcripts, or a table or frame with a row for each turn.
        conversation: The column that identifies conversations; by default, `conversation`.
        speaker: The column that identifies speakers; by default, `speaker`.
        seed: The seed for sampling the shuffled partners of the baseline.
        **options: How to read `data`, as for `score_corpus`.

    >>> turns = {"speaker": ["A", "B"], "text": ["I saw the sea. " * 20, "We saw a gull. " * 20]}
    >>> style_matching(turns).table["style_matching"].to_list()
    [1.0]
    """
    columns = [conversation or "conversation", speaker or "speaker"]
    corpus = open_corpus(data, columns=columns, **options)
    conversation = _find_role_column(corpus, conversation, "conversation")
    if (speaker := _find_role_column(corpus, speaker, "speaker")) is None:
        names = format_names(corpus.columns)
        raise InputError(f"Cannot infer the speaker column among {names}. Pass --speaker.")
    if conversation == speaker:
        raise InputError(f"--conversation and --speaker are both {speaker!r}. Pass two columns.")
    if conversation is None and set(corpus.columns) - {speaker, corpus.text_column, "turn", "time"}:
        emit_warning(
            "All rows are treated as one conversation. If there are several, pass --conversation."
        )
    participants, rates = _pool_turns(corpus, conversation, speaker)
    first, second = _list_pairs(participants)
    matching = compute_matching(rates[first], rates[second])
    baseline = _compute_baseline(participants, rates, first, second, np.random.default_rng(seed))
    table = pl.DataFrame(
        {
            "conversation": participants["conversation"].gather(first),
            "speaker_a": participants["speaker"].gather(first),
            "speaker_b": participants["speaker"].gather(second),
            "style_matching": matching.mean(axis=1),
            "baseline": baseline,
            "difference": matching.mean(axis=1) - baseline,
            "word_count_a": participants["word_count"].gather(first),
            "word_count_b": participants["word_count"].gather(second),
            **dict(zip(WORD_CLASSES, matching.T, strict=True)),
        },
        nan_to_null=True,
    )
    word_counts = participants["word_count"].to_numpy()
    if count := (np.minimum(word_counts[first], word_counts[second]) < _MIN_RELIABLE_WORDS).sum():
        emit_warning(
            f"In {count:,} of {len(table):,} pairs a speaker has under {_MIN_RELIABLE_WORDS} "
            "words, so their style matching is unreliable."
        )
    return StyleMatching(table)


def compute_matching(a: Rates, b: Rates) -> Rates:
    """Return the matching in each word class, from two speakers' percentages of words."""
    return 1 - np.abs(a - b) / (a + b + 0.0001)


def _find_role_column(corpus: Corpus, name: str | None, role: str) -> str | None:
    if name is not None:
        return corpus.find_column(name)
    columns = (column for column in corpus.columns if column.strip().lower() == role)
    return getattr(corpus.roles, role) or next(columns, None)


def _pool_turns(
    corpus: Corpus, conversation: str | None, speaker: str
) -> tuple[pl.DataFrame, Rates]:
    """Return a row for each speaker in each conversation, and their rates (rows, classes)."""
    speaker_ids = corpus.index_keys(speaker)
    conversation_ids = corpus.index_keys(conversation) if conversation else 0 * speaker_ids
    scores = score_corpus(corpus, Scorer("style", categories=WORD_CLASSES)).scores
    has_words = (corpus.word_counts > 0) & ~np.isnan(scores).any(axis=1)
    has_keys = (speaker_ids >= 0) & (conversation_ids >= 0)
    if len(blank_rows := corpus.row_numbers[has_words & ~has_keys]):
        rows = format_names([*map(str, blank_rows)], 3)
        emit_warning(f"Rows with a blank speaker or conversation are excluded: {rows}.")
    turns = pl.DataFrame(
        {
            "conversation_id": conversation_ids,
            "speaker_id": speaker_ids,
            "conversation": corpus.frame[conversation] if conversation else conversation_ids + 1,
            "speaker": corpus.frame[speaker],
            "word_count": corpus.word_counts,
        }
    ).filter(is_included := has_words & has_keys)
    keys = ["conversation_id", "speaker_id"]
    participants = turns.group_by(keys, maintain_order=True).agg(
        pl.first("conversation", "speaker"), pl.sum("word_count")
    )
    indexes = turns.join(participants.with_row_index(), on=keys, maintain_order="left")["index"]
    pool = ScorePool(len(participants), len(WORD_CLASSES))
    pool.add(indexes.cast(pl.Int64).to_numpy(), scores[is_included], turns["word_count"].to_numpy())
    return participants, pool.compute_means().astype(np.float64)


def _list_pairs(participants: pl.DataFrame) -> tuple[Indices, Indices]:
    """Return the rows of `participants` of each pair's first and second speaker."""
    conversations = participants.with_row_index().group_by("conversation_id", maintain_order=True)
    groups = conversations.agg(pl.first("conversation"), "index").drop("conversation_id").rows()
    pair_count = sum(len(rows) * (len(rows) - 1) // 2 for _, rows in groups)
    if not pair_count:
        raise InputError(
            "Style matching needs two speakers with words in one conversation, and each "
            "conversation has one speaker or none. Check --speaker and --conversation."
        )
    if pair_count > MAX_PAIRS:
        raise InputError(
            f"There are {pair_count:,} pairs of speakers; the limit is {MAX_PAIRS:,}. "
            "Check --speaker and --conversation."
        )
    if names := [str(name) for name, rows in groups if len(rows) == 1]:
        emit_warning(f"Conversations with only one speaker are excluded: {format_names(names)}.")
    first, second = np.array([pair for _, rows in groups for pair in combinations(rows, 2)]).T
    return first, second


def _compute_baseline(
    participants: pl.DataFrame,
    rates: Rates,
    first: Indices,
    second: Indices,
    rng: np.random.Generator,
) -> Rates:
    """Return each pair's mean matching when either speaker is replaced from other conversations.

    If the replaced speaker's name occurs in other conversations, as a role such as "client" does,
    the substitutes have that name. Otherwise they are any speakers but the one who remains.
    """
    conversation_ids = participants["conversation_id"].to_numpy()
    speaker_ids = participants["speaker_id"].to_numpy()
    paired_rows = np.union1d(first, second)
    sorted_rows = paired_rows[np.argsort(speaker_ids[paired_rows], kind="stable")]
    sorted_ids = speaker_ids[sorted_rows]

    def compute_mean(row: int, partner: int) -> float:
        start, end = np.searchsorted(sorted_ids, speaker_ids[partner] + np.arange(2))
        candidates = sorted_rows[start:end] if end - start > 1 else paired_rows
        if len(candidates) > _MAX_SHUFFLED_PARTNERS:
            candidates = rng.choice(candidates, _MAX_SHUFFLED_PARTNERS, replace=False)
        is_other = conversation_ids[candidates] != conversation_ids[row]
        candidates = candidates[is_other & (speaker_ids[candidates] != speaker_ids[row])]
        return compute_matching(rates[row], rates[candidates]).mean() if len(candidates) else np.nan

    means = [(compute_mean(a, b), compute_mean(b, a)) for a, b in zip(first, second, strict=True)]
    return np.asarray(np.ma.masked_invalid(means).mean(axis=1).filled(np.nan))
