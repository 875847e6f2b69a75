"""Detecting texts that are clearly not in English.

Three tests run in order of cost, and each passes on only the texts that it cannot accept as
English: function words, the share of common English words, and py3langid, whose model takes half
a second and 100 MB to load. py3langid alone misjudges short English texts ("hello there").
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import polars as pl

from lexprism.storage import load_cached

_PREFIX_LENGTH = 400
_CHARACTERS_PER_FUNCTION_WORD = 100
_MIN_WORD_COUNT = 3
_VOCABULARY_SIZE = 28_000
_MAX_ENGLISH_SHARE = 0.8
# The required log odds rise with the share of English words. Chosen on GoEmotions' training set,
# EmoBank, SST, AnnoMI, tweets and BRIGHTER's training sets, to avoid false positives.
_MIN_LOG_ODDS, _LOG_ODDS_PER_SHARE = 20.0, 45.0
_SAMPLE_SIZE = 200

# Frequent English words that are rare in other languages.
_FUNCTION_WORDS = """
    the and you that this with have not they she but it what from your has were been would there
    their just about very can are my his how when had did who why our out get know i'm don't
    """
_FUNCTION_WORD_PATTERN = rf"(?i-u)\b(?:{'|'.join(_FUNCTION_WORDS.split())})\b"
_NOISE_PATTERN = r"(?:https?://|www\.)\S+|\S*[@#/_\d]\S*"
_NON_LATIN_LETTER = r"[\p{L}\p{M}--[\p{Latin}\p{Common}\p{Inherited}]]"
_NON_LATIN_WORD = rf"{_NON_LATIN_LETTER}{{4}}|[\p{{Han}}\p{{Hangul}}\p{{Hiragana}}]{{2}}"


def detect_non_english(texts: pl.Series) -> pl.Series:
    """Return the mask of texts that are clearly in another language. It is false when in doubt.

    >>> texts = ["Olen todella surullinen enkä saa nukuttua.", "今天天气很好", "meh", None]
    >>> detect_non_english(pl.Series(texts)).to_list()
    [True, True, False, False]
    """
    prefixes = texts.alias("text").str.head(_PREFIX_LENGTH)
    function_word_counts = prefixes.str.count_matches(_FUNCTION_WORD_PATTERN)
    indices = (
        function_word_counts * _CHARACTERS_PER_FUNCTION_WORD < prefixes.str.len_chars()
    ).arg_true()
    mask = pl.repeat(False, len(texts), eager=True)
    if indices.is_empty():
        return mask
    prefixes = prefixes.gather(indices)
    non_latin_counts = prefixes.str.count_matches(_NON_LATIN_LETTER)
    prefixes_without_noise = prefixes.str.replace_all(_NOISE_PATTERN, " ")
    is_non_latin = prefixes.str.contains(_NON_LATIN_WORD) & (
        non_latin_counts > prefixes_without_noise.str.count_matches(r"\p{Latin}")
    )
    mask.scatter(indices.filter(is_non_latin), True)
    latin_texts = prefixes_without_noise.filter(~is_non_latin)
    return mask.scatter(indices.filter(~is_non_latin).gather(_find_non_english(latin_texts)), True)


def is_partly_non_english(texts: Sequence[str]) -> bool:
    """Return whether at least a fifth of a sample of `texts` is clearly not in English.

    >>> [is_partly_non_english(texts) for texts in (["今天天气很好"], ["Tea in Los Angeles"])]
    [True, False]
    """
    sample = [text[:_PREFIX_LENGTH] for text in texts[:: max(1, len(texts) // _SAMPLE_SIZE)]]
    return bool(sample) and 5 * detect_non_english(pl.Series(sample)).sum() >= len(sample)


def _find_non_english(texts: pl.Series) -> pl.Series:
    """Return the indices of the Latin-script texts that are in another language."""
    normalized = texts.str.normalize("NFKC").str.to_lowercase().str.replace_all("’", "'")
    words = normalized.str.extract_all(r"\p{Latin}+(?:'[a-z]+)?").list.unique()
    # A list of names has no lowercase word, and belongs to no language.
    is_prose = texts.str.contains(r"(?:^|\s)\p{Ll}") | ~texts.str.contains(r"\p{Ll}")
    is_candidate = is_prose & (words.list.len() >= _MIN_WORD_COUNT)
    indices = []
    for index, text_words in zip(
        is_candidate.arg_true(), words.filter(is_candidate).to_list(), strict=True
    ):
        share = len(_load_vocabulary().intersection(text_words)) / len(text_words)
        threshold = max(_MIN_LOG_ODDS, _LOG_ODDS_PER_SHARE * share)
        if share <= _MAX_ENGLISH_SHARE and _compute_log_odds(normalized[index]) >= threshold:
            indices.append(index)
    return pl.Series(indices, dtype=pl.Int64)


@cache
def _load_vocabulary() -> frozenset[str]:
    def write_words(path: Path) -> None:
        from wordfreq import top_n_list  # cached on disk, because the import takes 0.2 s

        path.write_text("\n".join(top_n_list("en", _VOCABULARY_SIZE, "small")), encoding="utf-8")

    def read_words(path: Path) -> frozenset[str]:
        return frozenset(path.read_text(encoding="utf-8").split("\n"))

    return load_cached("language", f"en-{_VOCABULARY_SIZE}.txt", write_words, read_words)


def _compute_log_odds(text: str) -> float:
    """Return the log odds of the most probable language against English."""
    import py3langid

    ranking = py3langid.rank(text)
    return float(ranking[0][1] - dict(ranking)["en"])
