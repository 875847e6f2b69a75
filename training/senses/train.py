"""Fit the weights in src/lexprism/senses/weights. No evaluation set is read.

    python training/senses/train.py [ranking] [coverage]

Each stage replaces its own weights. Embeddings of senses and of SemCor go into lexprism's cache as
they are computed, so the same command resumes an interrupted run.
"""

import argparse

from fit_coverage import fit_coverage
from fit_ranking import fit_ranking

from lexprism.encoders import load_encoder
from lexprism.senses.ranking import FORMAT, KIND, WEIGHTS_DIRECTORY, load_weights
from lexprism.senses.semcor import load_semcor
from lexprism.senses.supplement import load_dictionary
from lexprism.storage import save_directory

STAGES = ("ranking", "coverage")


def update_weights(new_settings, new_arrays):
    """Replace some of the shipped settings and arrays."""
    settings, arrays = load_weights()
    settings = {name: settings[name] for name in ("revision", "weights", "same_sense", "coverage")}
    with save_directory(
        WEIGHTS_DIRECTORY, KIND, FORMAT, settings | new_settings, arrays | new_arrays
    ):
        load_weights.cache_clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", choices=STAGES)
    stages = parser.parse_args().stages or STAGES
    dictionary, semcor, encoder = load_dictionary(), load_semcor(), load_encoder()
    if "ranking" in stages:
        settings, statistics = fit_ranking(dictionary, semcor, encoder)
        update_weights(settings | {"revision": encoder.revision}, statistics._asdict())
    if "coverage" in stages:
        weights, function_weights = fit_coverage(dictionary, semcor, encoder)
        update_weights({"coverage": weights}, {"function_words": function_weights})


if __name__ == "__main__":
    main()
