"""Auditing a lexicon by the embeddings of its terms and by its matches in a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lexprism.analysis.workbench.audit_counts import CorpusCounts
from lexprism.analysis.workbench.audit_results import Audit, CategoryAudit
from lexprism.analysis.workbench.audit_terms import TermAudit
from lexprism.corpus import Corpus, CorpusSource, open_corpus
from lexprism.encoders import DEFAULT_MODEL, load_encoder
from lexprism.errors import ModelError, emit_warning, format_names
from lexprism.lexicon import Lexicon, Matcher
from lexprism.progress import track_progress
from lexprism.scoring.settings import LexiconSource

if TYPE_CHECKING:
    from lexprism.senses import Definer


def audit(
    lexicon: LexiconSource,
    corpus: CorpusSource | None = None,
    *,
    text_column: str | None = None,
    categories: Iterable[str] | None = None,
    senses: bool = True,
    sense_terms: int = 60,
    glossary: str | Path | Mapping[str, Sequence[str]] | None = None,
    model: str | Path = DEFAULT_MODEL,
    precision: str = "fast",
) -> Audit:
    """Measure each category's coherence and term consistency, and find strays and overlaps.

    Args:
        lexicon: A built-in lexicon, a dictionary file, a mapping or a `Lexicon`.
        corpus: Texts or a file. It adds the coverage and the terms that drive each count.
        text_column: The corpus's text column, if it cannot be inferred.
        categories: The categories to audit; by default, all.
        senses: Whether to flag senses of the driving terms that are unrelated to their category.
        sense_terms: The maximum number of terms whose senses are checked, in 20 uses each.
        glossary: Senses to use instead of WordNet's.
        model: The encoder.
        precision: "fast" or "exact".

    >>> drinks = {"drinks": ["tea", "coffee", "juice", "lemonade", "hammer"]}
    >>> audit(drinks, model="all-MiniLM-L6-v2")["drinks"].strays
    (Stray(term='hammer', fit=..., closer_to=None),)
    """
    whole_lexicon = Lexicon.load(lexicon)
    selected = whole_lexicon if categories is None else whole_lexicon.select(categories)
    texts = None if corpus is None else open_corpus(corpus, text_column=text_column)
    counts = None if texts is None else CorpusCounts(Matcher(selected), texts)
    encoder = load_encoder(str(model), precision)
    terms = TermAudit(whole_lexicon, encoder)
    audits, notes = [], []
    with track_progress("Auditing categories", len(selected)) as advance:
        for column, category in enumerate(selected):
            usage = counts.compute_usage(column) if counts else None
            audits.append(replace(terms.audit_category(category), usage=usage))
            advance(1)
    if names := [name for name in terms.truncated_categories if name in selected]:
        notes.append(
            f"Only the {terms.max_terms:,} strongest terms of {format_names(names)} are audited."
        )
    if texts is not None and counts and senses:
        from lexprism.senses import Definer

        definer = Definer(glossary=glossary, model=str(model), precision=precision, semcor=False)
        audits, note = _add_senses(audits, texts, counts, terms, definer, sense_terms)
        notes += filter(None, [note])
    for note in notes:
        emit_warning(note)
    result = Audit(whole_lexicon.name, encoder.name, tuple(audits), notes=tuple(notes))
    if counts is None:
        return result
    coverage = counts.matched_word_count / max(counts.word_count, 1)
    return replace(result, texts=counts.text_count, words=counts.word_count, coverage=coverage)


def _add_senses(
    audits: list[CategoryAudit],
    texts: Corpus,
    counts: CorpusCounts,
    terms: TermAudit,
    definer: Definer,
    max_terms: int,
) -> tuple[list[CategoryAudit], str]:
    """Return the audits with their senses, and a note on what was not checked."""
    from lexprism.analysis.workbench.audit_senses import SenseAudit, rank_driver_terms, sample_uses

    try:
        _ = definer.dictionary
    except ModelError as error:
        return audits, f"The terms' senses were not checked. {error}"
    lexicon = counts.matcher.lexicon
    content_audits = [category for category in audits if not lexicon[category.name].grammatical]
    driver_terms = rank_driver_terms(content_audits)
    senses = SenseAudit(sample_uses(texts, counts, driver_terms[:max_terms]), definer, terms)
    sense_audits = {
        category.name: senses.audit_category(lexicon[category.name], category)
        for category in content_audits
    }
    note = (
        f"Senses were checked for {max_terms} of the {len(driver_terms):,} terms that drive the "
        "counts. To check others, audit fewer categories, or raise --sense-terms."
    )
    return [sense_audits.get(c.name, c) for c in audits], note if len(
        driver_terms
    ) > max_terms else ""
