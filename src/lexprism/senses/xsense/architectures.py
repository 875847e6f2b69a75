"""The trainable variants of xSense, each a configuration of the same components."""

from dataclasses import dataclass
from typing import Literal

from lexprism.errors import InputError, format_suggestion

ContextKind = Literal["none", "sif", "mean", "sequence", "token"]
"""The representation of a sentence: none, smooth inverse frequency (equation 1), the mean of its
word vectors, the input of a two-layer GRU, or the encoder's vector of the word in context."""


@dataclass(frozen=True)
class Architecture:
    """The inputs of the decoder.

    `signals` has one letter each for the initial state of the first layer, the initial state of
    the second layer, and the input at every step:

    T  the target word's vector        G  the word's vector, gated by its context
    A  the aligned context             E  the final state of a GRU over the context
    S  the sense vector (equation 9)   F  the word in context; at each step, plus T and S
    -  zeros

    >>> ARCHITECTURES["TAS"].is_sparse, ARCHITECTURES["seq2seq"].is_sparse
    (True, False)
    """

    context: ContextKind
    signals: str
    is_aligned: bool = True
    """If False, the alignment is the identity, and the extractor is trained with the decoder."""
    top_k: int = 5
    """The number of sparse dimensions that receive attention."""

    @property
    def is_sparse(self) -> bool:
        """Whether the variant has a sparse extractor and a mask, and therefore dimensions."""
        return "S" in self.signals or self.is_contextual

    @property
    def is_contextual(self) -> bool:
        """Whether this is lexprism's extension of the paper's model."""
        return "F" in self.signals


ARCHITECTURES = {
    "no-context": Architecture("none", "TTT"),
    "seq2seq": Architecture("sequence", "EE-"),
    "gadetsky": Architecture("mean", "--G"),
    **{name: Architecture("sif", name) for name in ("SSS", "AAS", "TTS", "ATS", "TAS")},
    "no-alignment": Architecture("sif", "ATS", is_aligned=False),
    "contextual": Architecture("token", "TFF", top_k=8),
}


def find_variant(name: str) -> str:
    """Return the key of `ARCHITECTURES` that matches `name`, ignoring case.

    >>> find_variant("tas")
    'TAS'
    """
    for variant in ARCHITECTURES:
        if variant.lower() == name.lower():
            return variant
    raise InputError(f"Unknown xSense variant {name!r}. {format_suggestion(name, ARCHITECTURES)}")
