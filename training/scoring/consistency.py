"""Prints the agreement between the labels and a second, blind model grading of a sample."""

import numpy as np

from examples import DIRECTORY, load_categories, parse_labels, read_tsv


def main() -> None:
    names = [row["category"] for row in load_categories()]
    gradings = []
    for prefix, key in (("xed", "row"), ("written", "text")):
        paths = (DIRECTORY / "labels").glob(f"{prefix}-*.tsv")
        first = {row[key]: row["labels"] for path in paths for row in read_tsv(path)}
        for row in read_tsv(DIRECTORY / f"regraded-{prefix}.tsv"):
            pair = map(parse_labels, (first[row[key]], row["labels"]))
            gradings.append([[values.get(name, 0.0) for name in names] for values in pair])
    first, second = np.transpose(gradings, (1, 0, 2))
    is_frequent = ((first > 0).sum(axis=0) >= 5) & second.any(axis=0)
    by_category = [
        np.corrcoef(first[:, i], second[:, i])[0, 1] for i in np.flatnonzero(is_frequent)
    ]
    overall = np.corrcoef(first.ravel(), second.ravel())[0, 1]
    print(f"{len(first)} sentences; r over all cells: {overall:.2f}")
    print(f"Mean r of {len(by_category)} categories marked 5+ times: {np.mean(by_category):.2f}")


if __name__ == "__main__":
    main()
