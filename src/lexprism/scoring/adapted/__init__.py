"""The parts of `contrast` for a model with a trained adapter: sentences, head and mapping."""
