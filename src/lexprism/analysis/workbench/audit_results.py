"""The results of `audit`."""

from dataclasses import dataclass

import polars as pl

from lexprism.analysis.workbench.results import Row, Section, TabularResult
from lexprism.errors import InputError, format_names, format_suggestion

_MAX_DETAILED_CATEGORIES = 5


@dataclass(frozen=True)
class Stray:
    """A term that is no closer to the rest of its category than ordinary words often are.

    `fit` is its cosine with the mean of the other terms. `closer_to` is a nearer category, if any.
    """

    term: str
    fit: float
    closer_to: str | None


@dataclass(frozen=True)
class Overlap:
    """Another category: the terms `shared`, as a `share` of this one's, and their means' cosine."""

    category: str
    shared: int
    share: float
    similarity: float


@dataclass(frozen=True)
class Driver:
    """A term, its number of matched words, and its share of the category's weighted count."""

    term: str
    count: int
    share: float


@dataclass(frozen=True)
class Usage:
    """A category's matches in a corpus. `count_alpha` is Cronbach's alpha of its terms' rates."""

    count: int
    texts_share: float
    terms_used: int
    count_alpha: float | None
    drivers: tuple[Driver, ...]


@dataclass(frozen=True)
class SenseUse:
    """One sense of a term, and its share of the sampled uses."""

    sense: str
    definition: str
    share_of_uses: float
    fits: bool


@dataclass(frozen=True)
class TermSenses:
    """A term's `sampled` uses, grouped by sense, the most frequent first."""

    term: str
    sampled: int
    senses: tuple[SenseUse, ...]


@dataclass(frozen=True)
class SenseFlag:
    """A sense of a term that occurs in the corpus and is unrelated to the category.

    `share_at_stake` estimates the share of the category's count that has this sense.
    """

    term: str
    sense: str
    definition: str
    share_of_uses: float
    share_at_stake: float
    examples: tuple[str, ...]


@dataclass(frozen=True)
class CategoryAudit:
    """One category. `coherence` is the mean cosine between its terms.

    `term_consistency` is Cronbach's alpha of the terms' cosines with ordinary words. It describes
    the term list, and is not the reliability of the scores.
    `share_checked` is the share of its count whose senses were checked, and `share_at_stake`
    the share with an unrelated sense.
    """

    name: str
    terms: int
    coherence: float | None
    term_consistency: float | None
    strays: tuple[Stray, ...]
    overlaps: tuple[Overlap, ...]
    usage: Usage | None = None
    term_senses: tuple[TermSenses, ...] = ()
    senses: tuple[SenseFlag, ...] = ()
    share_checked: float | None = None
    share_at_stake: float | None = None


@dataclass(frozen=True)
class Audit(TabularResult):
    """A lexicon's audit. `coverage` is the share of the corpus's words that it counts."""

    lexicon: str
    model: str
    categories: tuple[CategoryAudit, ...]
    texts: int | None = None
    words: int | None = None
    coverage: float | None = None
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> CategoryAudit:
        audits = {category.name: category for category in self.categories}
        if name not in audits:
            suggestion = format_suggestion(name, audits)
            raise InputError(f"No category {name!r} was audited. {suggestion}")
        return audits[name]

    def __repr__(self) -> str:
        return f"<Audit of {self.lexicon}: {len(self.categories)} categories>"

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each category."""
        return pl.DataFrame(list(map(self._build_row, self.categories)), infer_schema_length=None)

    def _build_row(self, audit: CategoryAudit) -> Row:
        row: Row = {
            "category": audit.name,
            "terms": audit.terms,
            "coherence": audit.coherence,
            "term_consistency": audit.term_consistency,
            "strays": ", ".join(stray.term for stray in audit.strays),
            "overlaps": ", ".join(overlap.category for overlap in audit.overlaps),
        }
        if usage := audit.usage:
            row |= {
                "count": usage.count,
                "texts_share": usage.texts_share,
                "terms_used": usage.terms_used,
                "count_alpha": usage.count_alpha,
                "drivers": ", ".join(f"{d.term} ({d.share:.0%})" for d in usage.drivers),
                "share_checked": audit.share_checked,
                "share_at_stake": audit.share_at_stake,
                "other_senses": "; ".join(f"{f.term}: {f.definition}" for f in audit.senses),
            }
        return row

    def to_sections(self) -> list[Section]:
        """Return an overview, then the details: in full for a few categories, else abridged."""
        is_detailed = len(self.categories) <= _MAX_DETAILED_CATEGORIES
        overview: list[Row] = [
            {
                "category": c.name,
                "terms": c.terms,
                "coherence": c.coherence,
                "term consistency": c.term_consistency,
                **({} if is_detailed else {"strays": format_names([s.term for s in c.strays], 8)}),
                **(
                    {}
                    if is_detailed
                    else {"overlaps": format_names([o.category for o in c.overlaps], 2)}
                ),
            }
            for c in self.categories
        ]
        note = (
            "Coherence is the mean cosine between terms: near 0 for unrelated words. Both figures "
            "describe the terms; `lexprism describe` gives the reliability of the scores."
        )
        sections = [Section(f"Audit of {self.lexicon}", overview, note)]
        if is_detailed:
            sections += self._list_term_sections()
        if self.coverage is not None:
            sections += self._list_usage_sections(10 if is_detailed else 3)
        return [section for section in sections if section.rows]

    def _list_term_sections(self) -> list[Section]:
        strays: list[Row] = [
            {"category": c.name, "term": s.term, "fit": s.fit, "closer to": s.closer_to}
            for c in self.categories
            for s in c.strays
        ]
        overlaps: list[Row] = [
            {"category": c.name, "with": o.category, "shared": o.shared, "similarity": o.similarity}
            for c in self.categories
            for o in c.overlaps
        ]
        note = "Read them before removing any: a rare word may be unknown to the encoder."
        return [Section("Stray terms", strays, note), Section("Overlaps", overlaps)]

    def _list_usage_sections(self, driver_count: int) -> list[Section]:
        counts: list[Row] = [
            {
                "category": c.name,
                "count": usage.count,
                "% of texts": 100 * usage.texts_share,
                "count alpha": usage.count_alpha,
                "drivers": [f"{d.term} {d.share:.0%}" for d in usage.drivers[:driver_count]],
            }
            for c in self.categories
            if (usage := c.usage)
        ]
        flags = [(c.name, flag) for c in self.categories for flag in c.senses]
        senses: list[Row] = [
            {
                "category": name,
                "term": flag.term,
                "% at stake": 100 * flag.share_at_stake,
                "used to mean": flag.definition,
                "example": flag.examples[0],
            }
            for name, flag in sorted(flags, key=lambda pair: -pair[1].share_at_stake)[:30]
        ]
        title = f"In {self.texts:,} texts: {self.coverage:.1%} of {self.words:,} words are counted"
        sense_note = "% at stake is the part of the category's count, estimated from sampled uses."
        count_note = (
            "Count alpha is near 0 for short texts, which seldom contain two of a category's terms."
        )
        return [
            Section(title, counts, count_note),
            Section("Terms used in other senses", senses, sense_note),
        ]
