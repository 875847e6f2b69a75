"""Rows of texts with column roles, filters, segmentation and a report of how they were read."""

from lexprism.corpus.batch import CorpusBatch
from lexprism.corpus.corpus import Corpus
from lexprism.corpus.keys import KeyMatching, index_keys
from lexprism.corpus.opening import CorpusOptions, CorpusSource, InputFiles, open_corpus
from lexprism.corpus.report import ReadReport
from lexprism.corpus.roles import ColumnRoles

__all__ = [
    "ColumnRoles",
    "Corpus",
    "CorpusBatch",
    "CorpusOptions",
    "CorpusSource",
    "InputFiles",
    "KeyMatching",
    "ReadReport",
    "index_keys",
    "open_corpus",
]
