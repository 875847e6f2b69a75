"""Words, sentences and windows."""
