"""Descriptive statistics of scores: moments, prevalence, reliability and correlations."""
