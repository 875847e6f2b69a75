"""The vectors that represent a sense: its definition, its related words, and its tagged uses."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprism import progress
from lexprism.encoders import Encoder
from lexprism.senses.dictionary import Dictionary, Sense
from lexprism.senses.embedding import encode_texts, pool_word
from lexprism.senses.occurrences import Span, find_headword
from lexprism.senses.semcor import SemCor, UseLocation
from lexprism.senses.supplement import SupplementedWordNet
from lexprism.senses.vector_cache import DiskCache, MemoryCache, StoredVector, VectorCache
from lexprism.storage import compute_fingerprint

CACHE_VERSION = 3
"""Increment this after any change to the texts or the vectors below."""
USE_KINDS = ("examples", "synonym_examples", "semcor", "semcor_synonyms", "semcor_relatives")
_MAX_EXAMPLES, _MAX_SENSE_USES, _MAX_SYNONYM_USES, _MAX_RELATIVE_USES = 6, 32, 8, 10
_RELATIVE_POINTERS = frozenset(["@", "@i", "~", "~i", "&", "$", "^"])
"""WordNet's pointers to broader, narrower and similar senses."""
_BATCH_SIZE = 256


class Evidence(NamedTuple):
    """The vectors of one sense."""

    entry: StoredVector
    """(4, d): the headword and whole text of the definition, then those of the related words."""
    uses: StoredVector
    """(uses, 2, d), from the middle and the last layer."""
    kinds: NDArray[np.int64]
    """The index of each use's kind in `USE_KINDS`."""
    documents: NDArray[np.int64]
    """The SemCor document of each use, or -1 for a dictionary example."""


class EvidenceStore:
    """Embeds each sense and each SemCor sentence on first use, and caches the result."""

    def __init__(self, dictionary: Dictionary, semcor: SemCor | None, encoder: Encoder) -> None:
        self._dictionary, self._semcor, self._encoder = dictionary, semcor, encoder
        public = dictionary if isinstance(dictionary, SupplementedWordNet) else None
        self._wordnet = public.wordnet if public else None

        def open_cache(corpus: SupplementedWordNet | SemCor | None) -> VectorCache:
            if corpus is None:
                return MemoryCache()
            identity = compute_fingerprint(CACHE_VERSION, encoder.identity, corpus.identity)
            return DiskCache(identity, encoder.cache)

        self._entry_cache, self._use_cache = open_cache(public), open_cache(semcor)
        self._get_locations = lru_cache(50_000)(self._sample_locations)

    def iter_evidence(self, senses: Sequence[Sense]) -> Iterator[Evidence]:
        """Yield the evidence of each sense, in order."""
        self._embed_missing(senses)
        dimension = self._encoder.dimension
        for batch in batched(senses, _BATCH_SIZE, strict=False):
            keys = {sense.key for sense in batch}
            use_ids = {str(item.use) for sense in batch for _, item in self._get_locations(sense)}
            entries, uses = self._entry_cache.read(keys), self._use_cache.read(use_ids)
            if len(entries) < len(keys) or len(uses) < len(use_ids):  # Corrupt rows were removed.
                self._embed_missing(batch)
                entries, uses = self._entry_cache.read(keys), self._use_cache.read(use_ids)
            for sense in batch:
                locations, entry = self._get_locations(sense), entries[sense.key]
                example_count = (len(entry) - 4 * dimension) // (2 * dimension + 1)
                end = len(entry) - example_count
                rows = [entry[:end], *(uses[str(item.use)] for _, item in locations)]
                pairs = np.concatenate(rows).reshape(-1, 2, dimension)
                yield Evidence(
                    pairs[:2].reshape(4, -1),
                    pairs[2:],
                    np.array(entry[end:].tolist() + [kind for kind, _ in locations], np.int64),
                    np.array([-1] * example_count + [i.document for _, i in locations], np.int64),
                )

    def _embed_missing(self, senses: Sequence[Sense]) -> None:
        by_key = {sense.key: sense for sense in senses}
        missing = [by_key[key] for key in self._entry_cache.find_missing(by_key)]
        _process_batches("Embedding new senses", missing, self._embed_entries)
        sentences = {str(i.use): i.sentence for s in senses for _, i in self._get_locations(s)}
        sentence_ids = sorted({sentences[use] for use in self._use_cache.find_missing(sentences)})
        _process_batches("Embedding SemCor sentences", sentence_ids, self._embed_sentences)

    def _embed_entries(self, senses: Sequence[Sense]) -> None:
        """Store vector pairs (two glosses, then the examples), followed by the examples' kinds."""
        inputs = [(self._format_glosses(sense), self._locate_examples(sense)) for sense in senses]
        texts = [text for glosses, _ in inputs for text in glosses]
        texts += [text for _, examples in inputs for _, text, _ in examples]
        tokens, entries = encode_texts(self._encoder, texts), {}
        for sense, (glosses, examples) in zip(senses, inputs, strict=True):
            pairs = [pool_word(tokens[text], [(0, len(sense.lemma))])[::2] for text in glosses]
            pairs += [pool_word(tokens[text], [span])[:2] for _, text, span in examples]
            kinds = [kind for kind, _, _ in examples]
            entries[sense.key] = np.append(pairs, kinds).astype(np.float16)
        self._entry_cache.write(entries)

    def _format_glosses(self, sense: Sense) -> tuple[str, str]:
        """Return the headword followed by its definition, and followed by its related words."""
        synonyms = [word for word in sense.synonyms if word != sense.lemma][:4]
        definition = f"{', '.join([sense.lemma, *synonyms])}: {sense.definition}"
        if self._wordnet is None or sense.synset is None:
            return definition, definition
        # Up to ten linked words other than antonyms, with meronyms and hyponyms last.
        pointers = self._wordnet.get_pointers(sense.synset)
        targets = [(symbol[0] in "~%-", target) for symbol, target in pointers if symbol != "!"]
        words = dict.fromkeys(
            word
            for is_minor, synset in sorted(targets, key=lambda target: target[0])[:30]
            for word in self._wordnet.get_headwords(synset)[: 1 if is_minor else 3]
        )
        related = [word for word in words if word != sense.lemma][:10]
        return definition, ", ".join([sense.lemma, *related])

    def _embed_sentences(self, sentence_ids: Sequence[int]) -> None:
        """Store every tagged word of these sentences, so that each is encoded only once."""
        assert self._semcor is not None
        sentences = [self._semcor.read_sentence(sentence_id) for sentence_id in sentence_ids]
        tokens = encode_texts(self._encoder, [text for text, _ in sentences])
        self._use_cache.write(
            {
                str(use): pool_word(tokens[text], [(start, end)])[:2].astype(np.float16)
                for text, uses in sentences
                for use, start, end in uses
            }
        )

    def _locate_examples(self, sense: Sense) -> list[tuple[int, str, Span]]:
        """Return the kind and text of each example, and the span of its headword or synonym."""
        examples = []
        for text in sense.examples[: None if sense.synset is None else _MAX_EXAMPLES]:
            for word in (sense.lemma, *sense.synonyms):
                if span := find_headword(self._dictionary, word, text):
                    examples.append((int(word != sense.lemma), text, span))
                    break
        return examples

    def _sample_locations(self, sense: Sense) -> list[tuple[int, UseLocation]]:
        """Return the kind and location of SemCor uses of the sense, its synonyms and relatives."""
        wordnet, semcor = self._wordnet, self._semcor
        if wordnet is None or semcor is None or sense.synset is None:
            return []
        prefix = sense.key[: sense.key.index("%") + 1]

        def sample_other_lemmas(synsets: Sequence[int], max_count: int) -> list[UseLocation]:
            keys = [key for key in wordnet.list_keys(synsets) if not key.startswith(prefix)]
            return semcor.sample_uses(keys[: 3 * max_count], max_count, include_verbs_only=False)

        pointers = wordnet.get_pointers(sense.synset)
        relatives = [target for symbol, target in pointers if symbol in _RELATIVE_POINTERS]
        samples = (
            semcor.sample_uses([sense.key], _MAX_SENSE_USES),
            sample_other_lemmas([sense.synset], _MAX_SYNONYM_USES),
            sample_other_lemmas(relatives, _MAX_RELATIVE_USES),
        )
        return [(kind, item) for kind, sample in enumerate(samples, 2) for item in sample]


def _process_batches[T](
    description: str, items: Sequence[T], process: Callable[[Sequence[T]], None]
) -> None:
    """Call `process` on batches of `items`, so that an interrupted run keeps its results."""
    if items:
        with progress.track_progress(description, len(items)) as advance:
            for batch in batched(items, _BATCH_SIZE, strict=False):
                process(batch)
                advance(len(batch))
