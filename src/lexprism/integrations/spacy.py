"""A spaCy component that sets category scores on documents and sentences.

spaCy imports this module whenever it builds a pipeline, so the rest of lexprism is imported only
when the component is used.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import load_config, minibatch

if TYPE_CHECKING:
    from lexprism.scoring import Scorer

type Settings = dict[str, Any]
"""Keyword arguments of `Scorer`, as spaCy's configuration holds them."""

_OMITTED = "(texts omitted)"


class ScoringComponent:
    """Sets `doc._.NAME` to a score for each category, or to None if the document is blank.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("lexprism", config={"lexicon": {"pets": ["cat"]}, "method": "count"})
    >>> nlp("My cat")._.lexprism
    {'pets': 50.0}
    """

    def __init__(self, name: str, sentences: bool, settings: Settings) -> None:
        self.name, self._sentences, self._settings = name, sentences, settings
        self._register_extensions()

    def __getstate__(self) -> dict[str, object]:
        settings = _remove_texts(self._settings)
        if settings == self._settings:
            return vars(self)
        return {**vars(self), "_settings": settings, "scorer": self.scorer}  # which omits them too

    def _register_extensions(self) -> None:
        for container in (Doc, Span):
            if not container.has_extension(self.name):
                container.set_extension(self.name, default=None)

    @cached_property
    def scorer(self) -> Scorer:
        """The scorer, which can also explain a text."""
        from lexprism.errors import InputError
        from lexprism.scoring import Scorer

        lexicon = self._settings["lexicon"]
        labels = lexicon.get("coded") if isinstance(lexicon, dict) else None
        if _OMITTED in (self._settings["reference"], labels):
            raise InputError(
                "This pipeline's configuration omits its reference or labelled texts. "
                "Load the saved pipeline with spacy.load, or pass the texts again."
            )
        return Scorer(**{key: value for key, value in self._settings.items() if value is not None})

    def __call__(self, doc: Doc) -> Doc:
        """Score one document."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Score documents in batches, which is several times faster."""
        self._register_extensions()  # a worker process has the component, but not its extensions
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            spans = [*batch, *(span for doc in batch if self._sentences for span in doc.sents)]
            texts = [span.text for span in spans]  # spaCy joins the tokens on each access
            scores = self.scorer.score_array(texts).tolist()
            for span, text, row in zip(spans, texts, scores, strict=True):
                scores_by_category = dict(zip(self.scorer.categories, row, strict=True))
                span._.set(self.name, scores_by_category if text.strip() else None)
            yield from batch

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the scorer with the pipeline, which then needs no lexicon or reference file."""
        self.scorer.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> ScoringComponent:
        """Load the scorer that `to_disk` saved, and apply or reject overridden settings."""
        from lexprism.errors import InputError
        from lexprism.scoring import Scorer

        config_path = Path(path).parent / "config.cfg"
        saved = self._settings
        if config_path.is_file():
            saved = load_config(config_path, interpolate=True)["components"].get(self.name, saved)
        overrides = {k: v for k, v in self._settings.items() if v != saved.get(k, v)}
        scorer = Scorer.load(path, model=overrides.pop("model", None))
        if overrides:
            selected = scorer
            if overrides.keys() <= {"categories", "exclude"}:
                selected = scorer.replace(**overrides)
            if selected is scorer or not set(selected.categories) <= set(scorer.categories):
                raise InputError(
                    f"Cannot override {', '.join(overrides)} of the saved component {self.name!r}: "
                    "only a subset of its categories can be selected. Add a new component instead."
                )
            scorer = selected
        self.scorer = scorer
        return self


def _remove_texts(settings: Mapping[str, object]) -> Settings:
    """Return the settings with a placeholder for reference texts and labelled texts."""
    stripped: Settings = dict(settings)
    if isinstance(settings.get("reference"), list):
        stripped["reference"] = _OMITTED
    lexicon = settings.get("lexicon")
    if isinstance(lexicon, dict) and "categories" in lexicon and lexicon.get("coded"):
        stripped["lexicon"] = {**lexicon, "coded": _OMITTED}
    return stripped


class _PipeConfigs(dict[str, Settings]):
    """Replaces `Language._pipe_configs`, which spaCy pickles and writes to config.cfg.

    spaCy stores a component's configuration after its factory returns, and has no hook for that.
    """

    def __setitem__(self, name: str, config: Settings) -> None:
        if config.get("factory") == "lexprism":
            config.update(_remove_texts(config))
        super().__setitem__(name, config)


@Language.factory("lexprism")
def make_component(
    nlp: Language,
    name: str,
    lexicon: str | dict[str, Any] = "empath",
    model: str | None = None,
    method: str = "contrast",
    reference: str | list[str] | None = None,
    centroids: int = 1,
    precision: str = "fast",
    categories: list[str] | None = None,
    exclude: list[str] | None = None,
    vectors: str | None = None,
    sentences: bool = False,
) -> ScoringComponent:
    """Create the component for `nlp.add_pipe("lexprism")`. Its settings are those of `Scorer`.

    With `sentences`, each of `doc.sents` is scored too.
    """
    settings = {
        "lexicon": lexicon,
        "model": model,
        "method": method,
        "reference": reference,
        "centroids": centroids,
        "precision": precision,
        "categories": categories,
        "exclude": exclude,
        "vectors": vectors,
    }
    if _remove_texts(settings) != settings:
        nlp._pipe_configs = _PipeConfigs(nlp._pipe_configs)  # type: ignore[assignment]
    return ScoringComponent(name, sentences, settings)
