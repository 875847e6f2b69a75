"""Scores of texts on a lexicon's categories, and the evidence for them."""

from lexprism.scoring.anchors import Anchors
from lexprism.scoring.explanation import CategoryEvidence, Explanation, Word
from lexprism.scoring.methods import METHODS, get_method_class
from lexprism.scoring.scale import ScoreScale
from lexprism.scoring.scorer import Scorer

__all__ = [
    "METHODS",
    "Anchors",
    "CategoryEvidence",
    "Explanation",
    "ScoreScale",
    "Scorer",
    "Word",
    "get_method_class",
]
