"""The state of one explorer: lexicons, open corpora, window states and jobs."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from cachetools import LRUCache
from pydantic import JsonValue

from lexprism.encoders import DEFAULT_MODEL
from lexprism.errors import InputError
from lexprism.scoring import Scorer
from lexprism.scoring.batches import Scorers, ScorerSet
from lexprism.tables import MemoryFile
from lexprism.tables.reading import Input
from lexprism.web.context import CorpusContext, get_input_name
from lexprism.web.corpora import CorpusEntry, ReadSettings
from lexprism.web.jobs import JobRunner
from lexprism.web.labels import LabelStore
from lexprism.web.registry import ConflictError, LexiconRegistry, Revision
from lexprism.web.selection import ScorerCache, Selection, get_lexicon_source
from lexprism.web.user_data import get_data_directory

if TYPE_CHECKING:
    from lexprism.senses import Definer

type WindowState = dict[str, JsonValue]
"""What a page needs to restore itself: its selection, its forms and the text being typed."""

_MAX_WINDOW_STATES = 32
_MAX_PENDING_UPLOADS = 4


class Workspace:
    """The state behind an explorer. Requests that name no lexicon or corpus get its defaults.

    Args:
        scorer: The default selection: a `Scorer` or several. The first one's precision and
            method options apply to all selections.
        glossary: The senses that replace WordNet.
        read_settings: How files are read unless a request specifies it.
        data_directory: Where edited lexicons, labels and saved workspaces are stored. The default
            is `LEXPRISM_DATA`, or else the platform's data directory.

    >>> from lexprism import Scorer
    >>> workspace = Workspace(Scorer({"drinks": ["tea"]}, method="count"))
    >>> workspace.select().scorer.score("Tea!")["drinks"][0]
    100.0
    """

    def __init__(
        self,
        scorer: Scorers,
        *,
        glossary: Path | dict[str, list[str]] | None = None,
        read_settings: ReadSettings | None = None,
        data_directory: Path | None = None,
    ) -> None:
        self.data_directory = data_directory or get_data_directory()
        if glossary is not None:
            from lexprism.senses.glossary import Glossary

            Glossary(glossary)  # an invalid glossary fails at launch, not on first use
        self.glossary = glossary
        self.glossary_argument = str(glossary) if isinstance(glossary, Path) else None
        self.read_settings = read_settings or ReadSettings()
        self.jobs = JobRunner()
        self.lexicons = LexiconRegistry(self.data_directory / "lexicons")
        self.labels = LabelStore(self.data_directory / "labels")
        scorers = ScorerSet.build(scorer).scorers
        revisions = list(map(self._register_lexicon, scorers))
        self.scorers = ScorerCache(scorers, revisions)
        self.default_lexicon, *self.extra_lexicons = (revision.name for revision in revisions)
        self.default_model = self.scorers.launch_model
        self.default_method = scorers[0].method
        self.corpora: dict[str, CorpusEntry] = {}
        self.uploads = LRUCache[str, list[MemoryFile]](_MAX_PENDING_UPLOADS)
        self.windows = LRUCache[str, WindowState](_MAX_WINDOW_STATES)
        self.latest_window: WindowState = {}
        self._definers: dict[str, Definer] = {}

    def _register_lexicon(self, scorer: Scorer) -> Revision:
        if scorer.has_saved_anchors:  # a saved scorer's anchors cannot be rebuilt from its lexicon
            return self.lexicons.add_trained(scorer, scorer.lexicon.name)
        return self.lexicons.add_file(*get_lexicon_source(scorer))

    def replace_default_lexicon(self, name: str, new_name: str | None) -> None:
        """Update the defaults after a lexicon was renamed, or removed if `new_name` is None."""
        names = [self.default_lexicon, *self.extra_lexicons]
        remaining = list(filter(None, (new_name if old == name else old for old in names)))
        self.default_lexicon, *self.extra_lexicons = remaining or ["empath"]

    def select(
        self, lexicons: Sequence[str] = (), model: str | None = None, method: str | None = None
    ) -> Selection:
        """Return the selection of `lexicons` (names or revision ids), `model` and `method`."""
        references = dict.fromkeys(lexicons or [self.default_lexicon, *self.extra_lexicons])
        return self.scorers.build_selection(
            [self.lexicons.get_revision(reference) for reference in references],
            model or self.default_model,
            method or self.default_method,
        )

    def get_definer(self, model: str) -> Definer:
        """Return the sense definer that uses `model`."""
        from lexprism.senses import Definer

        # A definer warns only once of an uncalibrated model, and every result needs that warning.
        if model not in self._definers or model != DEFAULT_MODEL:
            precision = self.scorers.launch_scorer.precision
            self._definers[model] = Definer(self.glossary, model=model, precision=precision)
        return self._definers[model]

    def read_corpus(
        self,
        inputs: Sequence[Input],
        settings: ReadSettings | None = None,
        metadata: Input | None = None,
    ) -> CorpusEntry:
        """Read files as a new entry, which `add_corpus` then registers."""
        arguments = tuple(map(get_input_name, inputs))
        name = PurePath(arguments[0]).name or arguments[0]
        name = name if len(inputs) == 1 else f"{len(inputs):,} files"
        settings = settings or self.read_settings
        return CorpusEntry(name, arguments, tuple(inputs), settings, metadata).read()

    def add_corpus(self, entry: CorpusEntry) -> None:
        """Register `entry` as the default corpus."""
        with self.jobs.lock:
            self.corpora.pop(entry.id, None)
            self.corpora[entry.id] = entry

    def get_corpus(self, corpus_id: str | None = None) -> CorpusEntry:
        """Return the corpus `corpus_id`, or without an id, the one that was opened last."""
        with self.jobs.lock:
            if corpus_id is None and not self.corpora:
                raise InputError("No file is open. Open one under Corpus.")
            entry = self.corpora.get(corpus_id or next(reversed(self.corpora), ""))
        if entry is None:
            raise ConflictError("This file was closed in another window. Open it again.")
        return entry

    def get_context(self, corpus_id: str | None, selection: Selection) -> CorpusContext:
        """Return the corpus `corpus_id` under `selection`."""
        return CorpusContext(self.get_corpus(corpus_id), selection, self.jobs)

    def close_corpus(self, corpus_id: str) -> None:
        """Release a corpus's texts and results, and cancel its jobs."""
        with self.jobs.lock:
            self.corpora.pop(corpus_id, None)
            self.jobs.discard_corpus_jobs(corpus_id)
