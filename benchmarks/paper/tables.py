"""The tables' rows, each with the figures that Lin and Morency (2023) report for it.

Where the paper uses LIWC, which is proprietary, the rows here use `psych`.
"""

from dataclasses import dataclass, field

from paper.experiment import AGREEMENT, TASKS, Cell

HEADINGS = dict(zip(TASKS, ["MELD (e)", "MELD (s)", "SST", "IMDb", "MOSI"], strict=True))
TUNED_TASKS = ["meld-emotion", "meld-sentiment", "sst", "mosi"]
MELD_TASKS = ["meld-emotion", "meld-sentiment"]
LEXICONS = ("empath", "psych")
METHODS = {
    "count": {"method": "count"},
    "soft": {"method": "soft"},
    "cosine": {"method": "cosine"},
    "cosine+": {"method": "cosine", "reference": "own"},
    "contrast": {"method": "contrast"},
    "contrast+": {"method": "contrast", "reference": "own"},
}
ENCODED = list(METHODS)[2:]

# In the order of TASKS.
PAPER_1 = {
    "guess": "48.1 48.1 49.9 50.0 -0.001",
    "psych count": "46.5 49.5 67.8 76.7 0.202",
    "psych soft": "47.5 49.4 78.7 81.4 0.270",
    "psych cosine": "47.7 57.6 86.5 84.2 0.505",
    "psych cosine+": "54.6 61.6 88.0 86.3 0.487",
    "empath count": "39.7 44.4 63.4 74.9 ≪0",
    "empath soft": "46.0 50.8 81.4 85.1 0.222",
    "empath cosine": "51.5 59.2 88.7 87.0 0.450",
    "empath cosine+": "52.4 60.4 88.9 88.3 0.468",
    "embedding": "58.9 65.0 89.5 89.2 0.482",
}
PAPER_2 = {
    "psych cosine": "57.2 68.1 93.4 95.1 0.672",
    "psych cosine+": "59.9 68.1 93.2 95.0 0.673",
    "empath cosine": "56.3 67.3 93.2 94.9 0.709",
    "empath cosine+": "59.3 68.5 93.3 95.0 0.702",
    "embedding": "59.8 67.8 93.4 95.1 0.694",
}
PAPER_4 = {
    "psych cosine 1": PAPER_2["psych cosine"],
    "psych cosine 2": "55.8 67.7 93.1 94.9 0.678",
    "psych cosine 3": "55.6 67.4 93.5 94.9 0.693",
    "psych cosine 4": "55.5 67.2 93.5 95.1 0.684",
    "psych cosine+ 1": PAPER_2["psych cosine+"],
    "psych cosine+ 2": "59.0 67.4 92.8 94.7 0.669",
    "psych cosine+ 3": "57.6 68.0 93.2 93.6",
    "psych cosine+ 4": "55.3 66.9 93.1 93.8",
}
PAPER_5 = {
    "mpnet psych cosine": PAPER_1["psych cosine"],
    "minilm psych cosine": "50.7 56.4 77.9 75.7 0.411",
    "distilroberta psych cosine": "48.6 54.7 85.2 82.4 0.289",
    "bert psych cosine": "58.7 65.4 81.3 84.4 0.364",
    "roberta psych cosine": "56.5 60.7 79.4 83.7 0.118",
    "mpnet embedding": PAPER_1["embedding"],
    "minilm embedding": "59.9 64.7 81.3 81.1 0.150",
    "distilroberta embedding": "58.5 64.9 88.3 87.6 0.264",
    "bert embedding": "56.8 63.2 86.1 89.1 0.259",
    "roberta embedding": "60.5 65.0 90.3 92.0 0.177",
}
PAPER_6 = {
    "psych none": "50.7 56.4",
    "psych MELD": "55.5 61.3",
    "psych switchboard": "49.7 55.6",
    "psych pubmed": "50.6 55.7",
}


@dataclass
class Table:
    """Rows of cells, with one column per task."""

    title: str
    tasks: list[str]
    paper: dict[str, str] = field(default_factory=dict)
    rows: dict[str, list[Cell]] = field(default_factory=dict)

    def add_row(self, label, **settings):
        self.rows[label] = [Cell(task, **settings) for task in self.tasks]

    def add_methods(self, methods, **settings):
        for lexicon in LEXICONS:
            for name in methods:
                self.add_row(f"{lexicon} {name}", lexicon=lexicon, **METHODS[name], **settings)

    def format_markdown(self, load_result):
        """Return the table, with the paper's values in parentheses."""
        lines = [["", *(HEADINGS[task] for task in self.tasks)], ["---"] * (len(self.tasks) + 1)]
        for label, cells in self.rows.items():
            published = dict(zip(TASKS, self.paper.get(label, "").split(), strict=False))
            formatted = [
                _format_cell(cell, load_result(cell), published.get(cell.task)) for cell in cells
            ]
            lines.append([label, *formatted])
        return "\n".join([f"### {self.title}", "", *(f"| {' | '.join(x)} |" for x in lines)])


def _format_cell(cell, result, published):
    if result is None:
        measured = "not run"
    elif cell.task == "mosi" or cell.method in AGREEMENT:
        measured = f"{result['test']:.3f}"
    else:
        measured = f"{100 * result['test']:.1f}"
    return f"{measured} ({published})" if published else measured


def build_tables():
    """Return the paper's five tables and the supplementary comparisons."""
    first = Table("Table 1: pre-trained MPNet", list(TASKS), PAPER_1)
    first.add_row("guess", method="guess")
    first.add_methods(METHODS)
    first.add_row("embedding", method="embedding")

    small = Table("Table 1, with MELD fitted on its 1,109 reference rows", MELD_TASKS, PAPER_1)
    small.add_methods(METHODS, fit_on="reference")
    small.add_row("embedding", method="embedding", fit_on="reference")

    sparse = Table("At most 15 categories", ["sst"])
    truncation = Table("Whole reviews, and reviews truncated at 384 tokens", ["imdb"])
    for lexicon in LEXICONS:
        sparse.add_row(f"{lexicon} contrast, all", lexicon=lexicon, method="contrast")
        sparse.add_row(
            f"{lexicon} contrast, 15", lexicon=lexicon, method="contrast", max_categories=15
        )
    for label, method in [("empath contrast", "contrast"), ("embedding", "embedding")]:
        truncation.add_row(f"{label}, whole", method=method)
        truncation.add_row(f"{label}, truncated", method=method, truncate=True)

    second = Table("Table 2: fine-tuned MPNet", TUNED_TASKS, PAPER_2)
    second.add_methods(ENCODED, tuned="default")
    second.add_row("embedding", method="embedding", tuned="default")
    second.add_row("empath contrast, plain fine-tuning", method="contrast", tuned="plain")

    agreement = Table("Agreement of psych with human ratings after fine-tuning", TUNED_TASKS)
    for label, method in [("contrast, column r", "ratings"), ("cosine, profile r", "profiles")]:
        agreement.rows[f"{label}: before"] = [Cell("sst", method, "psych")] * len(TUNED_TASKS)
        for mode in ("default", "plain"):
            agreement.add_row(f"{label}: {mode}", method=method, lexicon="psych", tuned=mode)

    fourth = Table("Table 4: centroids per category, fine-tuned MPNet", TUNED_TASKS, PAPER_4)
    for lexicon in LEXICONS:
        for name in ("cosine", "cosine+"):
            for count in (1, 2, 3, 4):
                settings = {"lexicon": lexicon, "tuned": "default", "centroids": count}
                fourth.add_row(f"{lexicon} {name} {count}", **METHODS[name], **settings)

    fifth = Table("Table 5: other pre-trained encoders", list(TASKS), PAPER_5)
    for model in ("mpnet", "minilm", "distilroberta", "bert", "roberta"):
        for lexicon in LEXICONS:
            fifth.add_row(
                f"{model} {lexicon} cosine", model=model, lexicon=lexicon, method="cosine"
            )
        fifth.add_row(f"{model} embedding", model=model, method="embedding")

    sixth = Table("Table 6: reference corpora, cosine on MiniLM", MELD_TASKS, PAPER_6)
    corpora = {"none": "", "MELD": "own", "switchboard": "switchboard", "pubmed": "pubmed"}
    for lexicon in LEXICONS:
        for label, corpus in corpora.items():
            settings = {"lexicon": lexicon, "model": "minilm", "reference": corpus}
            sixth.add_row(f"{lexicon} {label}", method="cosine", **settings)
    return [first, small, sparse, truncation, second, agreement, fourth, fifth, sixth]
