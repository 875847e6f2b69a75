"""`define`, `define_table` and `same_sense`: one-call wrappers around `Definer`."""

from typing import Any, TypedDict, Unpack

from lexprism.senses.definer import Definer
from lexprism.senses.results import Definition


class DefinerOptions(TypedDict, total=False):
    """The arguments of `Definer`."""

    glossary: object
    model: str
    precision: str
    semcor: bool


def define(
    word: str,
    sentence: str,
    *,
    start: int | None = None,
    lemma: str | None = None,
    pos: str | None = None,
    xsense: bool = True,
    **options: Unpack[DefinerOptions],
) -> Definition:
    """Return the meaning of a word in its sentence.

    Args:
        word: A word or phrase, in any form.
        sentence: The text that contains it.
        start: The character offset of the occurrence, if there are several.
        lemma: The headword, if known.
        pos: The part of speech, if known: a name, or a WordNet, Universal or Penn tag.
        xsense: Whether to add xSense's dimensions and generated definition.
        **options: The arguments of `Definer`.

    >>> bank = {"bank": ["a firm that lends money", "the land beside a river"]}
    >>> result = define("bank", "We swam to the bank.", glossary=bank, xsense=False)
    >>> result.definition, result.source
    ('the land beside a river', 'dictionary')
    """
    return Definer(**options).define(
        word, sentence, start=start, lemma=lemma, pos=pos, xsense=xsense
    )


def define_table(table: Any, **options: Unpack[DefinerOptions]) -> Any:
    """Return a table with the sense of the word in each row.

    Args:
        table: A file or data frame with the columns `word` and `sentence`, and optionally
            `start`, `lemma` and `pos`.
        **options: The arguments of `Definer`.

    >>> rows = {"word": ["stan"], "sentence": ["We stanned her."]}
    >>> define_table(rows, glossary={"stan": "to be a devoted fan of"}).row(0)[2:4]
    ('stan#1', 'to be a devoted fan of')
    """
    return Definer(**options).define_table(table)


def same_sense(word: str, first: str, second: str, **options: Unpack[DefinerOptions]) -> float:
    """Return the probability that a word has one meaning in two sentences. The threshold is 0.5.

    Args:
        word: A word or phrase, in any form.
        first: A sentence that contains it.
        second: Another sentence that contains it.
        **options: The arguments of `Definer`.

    >>> bat = {"bat": ["a flying animal", "a wooden club used in games"]}
    >>> same_sense("bat", "A bat left the cave.", "She hit it with a bat.", glossary=bat) < 0.5
    True
    """
    return Definer(**options).same_sense([((word, first), (word, second))])[0]
