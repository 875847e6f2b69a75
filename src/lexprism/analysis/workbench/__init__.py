"""The lexicon workbench: showing, expanding, auditing and validating."""
