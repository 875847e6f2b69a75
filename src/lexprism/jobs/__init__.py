"""Scoring from file to file: streamed, resumable, on one machine or on Ray."""

from lexprism.jobs.outputs import check_destination
from lexprism.jobs.scoring import ScoringJob, score_file

__all__ = ["ScoringJob", "check_destination", "score_file"]
