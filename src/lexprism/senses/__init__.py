"""What a word means in its sentence."""

from typing import TYPE_CHECKING

from lexprism.lazy import lazy_names

if TYPE_CHECKING:
    from lexprism.senses.definer import Definer
    from lexprism.senses.dictionary import Sense
    from lexprism.senses.glossary import Glossary
    from lexprism.senses.results import Definition, RankedSense
    from lexprism.senses.shortcuts import define, define_table, same_sense

__all__ = [
    "Definer",
    "Definition",
    "Glossary",
    "RankedSense",
    "Sense",
    "define",
    "define_table",
    "same_sense",
]
__getattr__ = lazy_names(
    __name__,
    {
        "definer": "Definer",
        "dictionary": "Sense",
        "glossary": "Glossary",
        "results": "Definition RankedSense",
        "shortcuts": "define define_table same_sense",
    },
)
