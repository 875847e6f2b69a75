"""Parsers that convert the text of a transcript to turns."""
