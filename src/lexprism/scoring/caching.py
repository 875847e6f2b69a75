"""Caching of what an encoder computes from a lexicon, where that holds none of a user's texts."""

from collections.abc import Callable

from lexprism.encoders import Encoder
from lexprism.lexicon import Lexicon
from lexprism.storage import Arrays, compute_fingerprint, load_cached_arrays


def load_lexicon_arrays(
    lexicon: Lexicon, encoder: Encoder, key: str, build: Callable[[], Arrays]
) -> Arrays:
    """Call `build` through the cache, unless `lexicon` quotes texts, which may be a user's."""
    quoted_texts = _get_quoted_texts(lexicon)
    if quoted_texts and not quoted_texts <= _get_quoted_texts(Lexicon.load("psych")):
        return build()
    entry_key = compute_fingerprint(key, lexicon.fingerprint)
    return load_cached_arrays("anchors", entry_key, build, encoder.cache)


def _get_quoted_texts(lexicon: Lexicon) -> set[str]:
    poles = [*lexicon.categories, *(category.opposite for category in lexicon.categories)]
    texts = {text for pole in poles if pole for text in pole.sentences + pole.counterexamples}
    return texts.union(*(sample.texts for sample in lexicon.coded))
