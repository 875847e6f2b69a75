"""Linear models on category scores: fitting, evaluation, prediction and fine-tuning."""
