"""Adapters for scikit-learn and spaCy. Import the module that you need."""
