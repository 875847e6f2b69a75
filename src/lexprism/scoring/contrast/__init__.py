"""The parts of `contrast` for a published model: directions, their prior, and hits on terms."""
