"""Reproduce Tables 1, 2, 4, 5 and 6 of the SenteCon paper, and print both sets of values.

Embeddings, checkpoints and results are cached in the work directory, so an interrupted run resumes.
A cell is recomputed only if its scorer has changed.
"""

import argparse
import re
import warnings
from pathlib import Path

from paper.experiment import Experiment
from paper.tables import build_tables

from lexprism import LexprismWarning


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="directory of the data sets")
    parser.add_argument("--work", type=Path, default=Path(".paper_cache"))
    parser.add_argument(
        "--only",
        action="append",
        metavar="REGEX",
        help="run the cells whose names match, such as '^sst.*tuned'; repeat it to set an order",
    )
    parser.add_argument("--skip", metavar="REGEX", help="skip the cells whose names match")
    parser.add_argument("--report", action="store_true", help="run nothing, and print the tables")
    options = parser.parse_args()
    warnings.simplefilter("ignore", LexprismWarning)

    experiment, tables = Experiment(options.data, options.work), build_tables()
    cells = dict.fromkeys(cell for table in tables for row in table.rows.values() for cell in row)
    # One encoder at a time, so that each is loaded once.
    ordered = sorted(
        cells, key=lambda c: (c.model != "mpnet", c.model, c.tuned, c.tuned and c.task)
    )
    for pattern in [] if options.report else options.only or [""]:
        for cell in ordered:
            is_skipped = options.skip and re.search(options.skip, cell.name)
            if re.search(pattern, cell.name) and not is_skipped:
                experiment.run_cell(cell)
    print("\n\n".join(table.format_markdown(experiment.load_result) for table in tables))


if __name__ == "__main__":
    main()
