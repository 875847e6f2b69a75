"""Fine-tuning an encoder on a task."""
