"""The options that describe one or several scorers."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from lexprism.cli import options
from lexprism.errors import InputError, format_suggestion

if TYPE_CHECKING:
    from lexprism.scoring import Scorer
    from lexprism.scoring.scored_metadata import ScorerRecord

_SELECTION_FIELDS = ("categories", "exclude", "encoding")


@dataclass(frozen=True)
class ScoringOptions:
    """The scoring options. None means not given, so that stored scores can be used."""

    lexicon: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE|DIR",
            show_default="empath",
            help="A built-in lexicon, a dictionary file or a saved scorer. Can be repeated.",
        ),
    ] = None
    categories: options.Categories = None
    exclude: options.Exclude = None
    model: Annotated[
        str | None,
        Option(metavar="NAME|DIR", show_default=options.DEFAULT_MODEL, help=options.MODEL_HELP),
    ] = None
    method: Annotated[
        Literal["contrast", "cosine", "count", "soft"] | None,
        Option(show_default="contrast", help=options.METHOD_HELP),
    ] = None
    reference: options.Reference = None
    centroids: Annotated[
        int | None, Option(metavar="N", show_default="1", help="Anchors per category, for cosine.")
    ] = None
    precision: Annotated[
        Literal["fast", "exact"] | None, Option(show_default="fast", help=options.PRECISION_HELP)
    ] = None
    vectors: options.Vectors = None
    encoding: options.Encoding = None

    @property
    def paths(self) -> list[str | Path]:
        """The option values that may name files, which no output may replace."""
        return [*(self.lexicon or ()), *filter(None, [self.reference, self.vectors])]

    def get_explicit_settings(self) -> dict[str, object]:
        """Return the given options that determine the scores, as opposed to selecting some."""
        names = (field.name for field in fields(self) if field.name not in _SELECTION_FIELDS)
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def agrees_with(self, records: Sequence[ScorerRecord]) -> bool:
        """Return whether a scored table records each of the given options, with the same value."""
        from lexprism.lexicon.builtin import LEXICONS

        settings = self.get_explicit_settings()
        recorded = [record.arguments or {} for record in records]
        # A file can have changed since, so only a built-in lexicon is compared by name.
        if settings.pop("lexicon", None) and not (
            self.lexicon == [arguments.get("lexicon") for arguments in recorded]
            and set(self.lexicon or ()) <= LEXICONS.keys()
        ):
            return False
        return all(a.get(name) == value for a in recorded for name, value in settings.items())

    def select_categories(self, categories: tuple[str, ...]) -> list[str]:
        """Return those of `categories` that `--categories` and `--exclude` select."""
        included, excluded = map(options.split_names, (self.categories, self.exclude))
        for name in [*(included or ()), *(excluded or ())]:
            if name not in categories:
                suggestion = format_suggestion(name, categories)
                raise InputError(f"There is no category {name!r}. {suggestion}")
        return [name for name in included or categories if name not in (excluded or ())]

    def build_scorer(self, text_column: str | None = None) -> Scorer:
        """Return the scorer, for a command that takes one lexicon."""
        if len(self.lexicon or ()) > 1:
            raise InputError("This command takes one --lexicon, but several were given.")
        return self.build_scorers(text_column)[0]

    def build_scorers(self, text_column: str | None = None, by: str = "document") -> list[Scorer]:
        """Return a scorer for each lexicon. `text_column` is also tried in the reference corpus."""
        sources = list(dict.fromkeys(self.lexicon or ["empath"]))
        unused = self.get_explicit_settings().keys() - {"lexicon", "model"}
        if unused and all(map(_is_saved_scorer, sources)):
            raise InputError(f"A saved scorer fixes its settings. Omit --{min(unused)}.")
        scorers = [self._build_scorer(source, text_column).replace(by=by) for source in sources]
        if self.categories is None and self.exclude is None:
            return scorers
        if len(scorers) == 1:
            categories, exclude = map(options.split_names, (self.categories, self.exclude))
            if _is_saved_scorer(sources[0]):
                categories, exclude = self.select_categories(scorers[0].categories), None
            return [scorers[0].replace(categories=categories, exclude=exclude)]
        selected = self.select_categories(tuple(c for s in scorers for c in s.categories))
        return [
            scorer.replace(categories=names)
            for scorer in scorers
            if (names := [name for name in scorer.categories if name in selected])
        ]

    def _build_scorer(self, source: str, text_column: str | None) -> Scorer:
        from lexprism.lexicon import Lexicon
        from lexprism.scoring import Scorer
        from lexprism.scoring.reference import ReferenceFile

        if _is_saved_scorer(source):
            return Scorer.load(source, model=self.model if len(self.lexicon or ()) == 1 else None)
        scorer = Scorer(
            Lexicon.load(source, encoding=self.encoding, is_encoding_hint=True)
            if self.encoding
            else source,
            model=self.model or options.DEFAULT_MODEL,
            method=self.method or "contrast",
            precision=self.precision or "fast",
        )
        if scorer.method != (self.method or "contrast"):  # the lexicon fixes its own method
            return scorer
        return scorer.replace(
            reference=self.reference and ReferenceFile(self.reference, text_column, self.encoding),
            centroids=1 if self.centroids is None else self.centroids,
            vectors=self.vectors,
        )


def _is_saved_scorer(source: str) -> bool:
    return Path(source, "scorer.json").expanduser().is_file()
