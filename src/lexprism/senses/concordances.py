"""Keyword-in-context listing of a word's uses in a corpus, grouped by sense."""

from dataclasses import dataclass
from typing import Unpack

import polars as pl

from lexprism.corpus import CorpusBatch, CorpusOptions, CorpusSource, open_corpus
from lexprism.errors import InputError
from lexprism.progress import track_progress
from lexprism.senses.definer import Definer
from lexprism.senses.dictionary import Dictionary
from lexprism.senses.occurrences import (
    Span,
    find_occurrences,
    list_lemmas,
    normalize_word,
    split_headword,
)
from lexprism.senses.table import RESULT_SCHEMA, convert_to_row
from lexprism.senses.uses import MAX_WORD_LENGTH, Use
from lexprism.tables import append_columns

CONTEXT_SCHEMA = pl.Schema(
    {"row": pl.Int64, "start": pl.Int64, "left": pl.String, "word": pl.String, "right": pl.String}
)


@dataclass(frozen=True)
class Concordance:
    """The uses of a word in a corpus.

    Args:
        uses: One row for each use, ordered by the frequency of its sense and then by position.
            The input's columns other than the text are followed by `row` (from 1), `start`,
            `left`, `word`, `right`, and the columns of `define_table`.
        senses: One row for each sense, with `sense`, `definition`, `dictionary`, `uses`, `share`
            and the mean `confidence`. A null sense stands for the uses that no sense fits.
    """

    uses: pl.DataFrame
    senses: pl.DataFrame

    def _repr_html_(self) -> str:
        from lexprism.views.markup import add_stylesheet
        from lexprism.views.tables import render_table

        uses = self.uses.select("sense", "row", "left", "word", "right").head(50).to_dicts()
        return add_stylesheet(
            render_table(self.senses.to_dicts(), caption="Senses"),
            render_table(uses, caption=f"The first {len(uses)} of {self.uses.height:,} uses"),
        )


def concordance(
    word: str,
    texts: CorpusSource,
    *,
    width: int = 60,
    definer: Definer | None = None,
    **options: Unpack[CorpusOptions],
) -> Concordance:
    """List every use of a word in a corpus, in its context and grouped by sense.

    Args:
        word: A word or phrase. Its inflected forms match too, in any case.
        texts: Files, a data frame or a list of texts.
        width: The number of characters of context on each side.
        definer: The dictionary and encoder. The default is `Definer()`.
        **options: The text column, filters and reading options, as for `score_corpus`.

    >>> definer = Definer({"bass": ["a kind of fish", "a low guitar"]})
    >>> texts = ["We caught a bass in the lake.", "No fish today.", "She plays bass in a band."]
    >>> concordance("bass", texts, definer=definer).uses["row", "definition"].rows()
    [(1, 'a kind of fish'), (3, 'a low guitar')]
    """
    if not isinstance(word, str) or not split_headword(word) or len(word) > MAX_WORD_LENGTH:
        raise InputError(f"word must be a word or short phrase, not {word!r:.60}.")
    if width < 0:
        raise InputError(f"width must be at least 0, not {width}.")
    definer, corpus, word = definer or Definer(), open_corpus(texts, **options), word.strip()
    columns = [name for name in corpus.columns if name != corpus.text_column]
    frames = [_define_uses(corpus.empty_batch, columns, word, definer, width)]
    with track_progress(f"Searching for {word!r}") as advance:
        for batch in corpus.iter_batches():
            frames.append(_define_uses(batch, columns, word, definer, width))
            advance(len(batch))
    uses = pl.concat(frames)
    uses = uses.sort(
        pl.col("sense").is_null(),
        -pl.len().over("sense").cast(pl.Int64),
        "sense",
        maintain_order=True,
    )
    senses = uses.group_by("sense", maintain_order=True).agg(
        pl.col("definition", "dictionary").first(),
        uses=pl.len(),
        share=pl.len() / max(uses.height, 1),
        confidence=pl.col("confidence").mean(),
    )
    return Concordance(uses, senses)


def _find_spans(dictionary: Dictionary, word: str, texts: pl.Series) -> list[tuple[int, Span]]:
    """Return the (index in `texts`, span) of each occurrence of `word`."""
    lemmas = [word] if dictionary.senses(word) else [word, *list_lemmas(dictionary, word)]
    first_parts = {split_headword(lemma)[0] for lemma in lemmas}
    # Prefilter in polars: only a text that contains a form of the first token can match.
    tokens = texts.str.extract_all(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad]*")
    forms = [
        token
        for token in tokens.explode(empty_as_null=False).drop_nulls().unique().to_list()
        if any(base in first_parts for base, _ in dictionary.get_base_forms(normalize_word(token)))
    ]
    literal = word.lower().replace("’", "'").partition("'")[0]
    can_match = texts.str.to_lowercase().str.contains(literal, literal=True)
    if forms:
        can_match |= texts.str.contains_any(forms)
    return [
        (index, span)
        for index in can_match.fill_null(False).arg_true().to_list()
        for span in find_occurrences(dictionary, lemmas, texts[index])
    ]


def _define_uses(
    batch: CorpusBatch, columns: list[str], word: str, definer: Definer, width: int
) -> pl.DataFrame:
    matches = _find_spans(definer.dictionary, word, batch.texts)
    texts = {index: batch.texts[index] for index in dict(matches)}
    uses = [Use(texts[index], *span) for index, span in matches]
    results = {index: convert_to_row(result) for index, result in definer.iter_definitions(uses)}
    rows = [
        (
            batch.row_numbers[index],
            start,
            texts[index][max(start - width, 0) : start],
            texts[index][start:end],
            texts[index][end : end + width],
            *results[number],
        )
        for number, (index, (start, end)) in enumerate(matches)
    ]
    indices = pl.Series([index for index, _ in matches], dtype=pl.UInt32)
    return append_columns(
        pl.DataFrame([batch.rows[name].gather(indices) for name in columns]),
        pl.DataFrame(rows, {**CONTEXT_SCHEMA, **RESULT_SCHEMA}, orient="row"),
    )
