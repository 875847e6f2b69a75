"""The built-in lexicon `style`: function words, punctuation and other text statistics."""

from collections import Counter
from functools import cache
from pathlib import Path

from lexprism.lexicon.category import Category
from lexprism.lexicon.definitions import expect_mapping, expect_text
from lexprism.lexicon.value import LexiconValue

ANALYTIC_SIGNS = {"article": 1, "preposition": 1} | dict.fromkeys(
    ("personal_pronoun", "impersonal_pronoun", "auxiliary", "conjunction", "adverb", "negation"), -1
)
"""The word classes of the categorical-dynamic index (Pennebaker et al. 2014)."""

_PERSONAL_PRONOUNS = ("i", "we", "you", "she_he", "they")
# A contraction is one word, in its host's classes and in its clitic's.
_AUXILIARY_HOSTS = {
    "'m": "i",
    "'re": "we you they who what there",
    "'s": "he she it that what who there here how where when why",
    "'ve": "i we you they who could should would might must",
    "'ll": "i we you they he she it that this what who there",
    "'d": "i we you they he she it that what who there how where why",
}
_NEGATION_HOSTS = """
    ai are ca could did does do had has have is might must need ought sha should was were wo would
"""
# After these, "'s" is usually possessive.
_POSSESSIVE_HOSTS = """
    anybody anyone everybody everyone everything somebody someone something nobody nothing other
"""
_STATISTIC_DESCRIPTIONS = {
    "long_words": "Percentage of words with seven letters or more.",
    "words_per_sentence": "Mean sentence length in words.",
    "lexical_diversity": "Share of distinct words in a moving window of 50 words, from 0 to 1.",
    "readability": "Coleman-Liau index, a school grade: higher is harder to read.",
    "punctuation": "All punctuation marks per 100 words.",
    "period": "Periods per 100 words.",
    "comma": "Commas per 100 words.",
    "colon": "Colons per 100 words.",
    "semicolon": "Semicolons per 100 words.",
    "question_mark": "Question marks per 100 words.",
    "exclamation_mark": "Exclamation marks per 100 words.",
    "dash": "Hyphens and dashes per 100 words.",
    "quotation_mark": "Double quotation marks per 100 words.",
    "apostrophe": "Apostrophes and single quotation marks per 100 words.",
    "parenthesis": "Parentheses per 100 words.",
    "other_punctuation": "Other ASCII symbols per 100 words.",
}


@cache
def load_style() -> LexiconValue:
    """Return the lexicon `style`."""
    from lexprism.lexicon.yaml_parsing import parse_yaml

    content = parse_yaml((Path(__file__).with_name("data") / "style.yaml").read_text("utf-8"))
    terms: dict[str, list[str]] = {}
    descriptions: dict[str, str] = {}
    for name, value in expect_mapping(content, "style").items():
        fields = expect_mapping(value, name)
        terms[name] = _add_contractions(name, expect_text(fields["terms"], name).split())
        descriptions[name] = expect_text(fields["description"], name)
    for name, parts, description in (
        ("personal_pronoun", _PERSONAL_PRONOUNS, "All personal pronouns."),
        ("pronoun", ("personal_pronoun", "impersonal_pronoun"), "All pronouns."),
        ("function_words", ANALYTIC_SIGNS, "The eight word classes of `analytic` together."),
    ):
        terms[name] = [term for part in parts for term in terms[part]]
        descriptions[name] = description
    analytic_weights: Counter[str] = Counter()
    for name, sign in ANALYTIC_SIGNS.items():
        analytic_weights.update(dict.fromkeys(terms[name], sign))
    names = dict.fromkeys(["function_words", "pronoun", "personal_pronoun", *terms])
    categories = [
        *(
            Category(n, dict.fromkeys(terms[n], 1), description=descriptions[n], grammatical=True)
            for n in names
        ),
        Category(
            "analytic",
            {term: weight for term, weight in analytic_weights.items() if weight},
            description="Categorical-dynamic index: higher is more formal, lower more narrative.",
            grammatical=True,
            statistic="analytic",
        ),
        *(
            Category(name, description=description, grammatical=True, statistic=name)
            for name, description in _STATISTIC_DESCRIPTIONS.items()
        ),
    ]
    description = "English function words, punctuation and text statistics. Model-written."
    return LexiconValue(categories, "style", description)


def _add_contractions(name: str, words: list[str]) -> list[str]:
    """Return the `words` of the class `name`, and the contractions that are in it."""
    contractions = [
        host + clitic
        for clitic, hosts in _AUXILIARY_HOSTS.items()
        for host in hosts.split()
        if host in words or name == "auxiliary"
    ]
    contractions += [f"{host}'s" for host in _POSSESSIVE_HOSTS.split() if host in words]
    if name in ("auxiliary", "negation"):
        contractions += [host + end for host in _NEGATION_HOSTS.split() for end in ("n't", "nt")]
    return words + contractions
