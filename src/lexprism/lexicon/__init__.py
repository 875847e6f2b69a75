"""The `Lexicon` value, its file formats, matching, and the built-in lexicons."""

from lexprism.lexicon.category import Category, CodedSample, Condition
from lexprism.lexicon.lexicon import Lexicon
from lexprism.lexicon.matcher import Match, Matcher

__all__ = ["Category", "CodedSample", "Condition", "Lexicon", "Match", "Matcher"]
