"""Excluding texts in other languages from the scorers that read only English."""

from lexprism.corpus import Corpus
from lexprism.encoders.hub import find_known_model
from lexprism.errors import InputError
from lexprism.lexicon.builtin import LEXICONS
from lexprism.scoring.scorer import Scorer


def find_builtin_name(scorer: Scorer) -> str | None:
    """Return the name of the scorer's lexicon if it is a built-in one, with the same terms."""
    source, lexicon = scorer.settings.lexicon, scorer.whole_lexicon
    if lexicon.name not in LEXICONS:
        return None
    is_builtin = isinstance(source, str) and source == lexicon.name
    # A saved or pickled scorer has the categories without the labelled texts.
    return lexicon.name if is_builtin or lexicon.terms == LEXICONS[lexicon.name]().terms else None


def is_english_only(scorer: Scorer) -> bool:
    """Return whether the scorer has an English-only encoder, or counts a built-in lexicon."""
    model = find_known_model(scorer.model.partition("@")[0])
    is_english_model = model is not None and model.english_only
    if scorer.uses_embeddings:
        return is_english_model
    # Soft counting through another encoder can match other languages.
    return bool(find_builtin_name(scorer)) and (is_english_model or not scorer.describe()["model"])


def check_mostly_english(corpus: Corpus, scorer: Scorer) -> None:
    """Reject a corpus in which most texts are not in English, for an English-only `scorer`."""
    count, report = len(corpus.find_non_english_rows()), corpus.report
    text_count = report.row_count - report.blank_count - report.no_answer_count
    if 2 * count <= text_count:
        return
    if scorer.uses_embeddings:
        cause, remedy = f"the model {scorer.model} reads only English", "--model multilingual"
    else:
        cause = f"the lexicon {scorer.lexicon.name} lists English words"
        remedy = "a --lexicon in their language, or --method contrast --model multilingual"
    raise InputError(
        f"{count:,} of {text_count:,} texts are not in English, and {cause}. Pass {remedy}. "
        "To score them regardless, pass --no-language-check."
    )
