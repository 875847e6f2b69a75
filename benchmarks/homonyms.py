"""Do a word's category scores follow its meaning? Section 5.3 of Lin and Morency (2023).

    python benchmarks/homonyms.py --data DIR [--picture docs/images/homonyms.png]

DIR holds sst/ and meld/. The meanings in data/homonyms.csv are model-labelled, and name each
sentence by a digest. Its rows with a text of their own are model-written.
"""

import argparse
import hashlib
import re
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import ttest_rel, zscore
from sklearn.manifold import TSNE

from lexprism import Scorer
from lexprism.encoders import l2_normalize
from lexprism.views.charts import Chart
from lexprism.views.drawing import LOWERS, RAISES, Drawing, Scale

# The meanings are the paper's, as are the keywords of "bright". It lists no others.
PANEL_WIDTH = 170
KEYWORDS = {
    "bright": {"shining": "shining vivid beaming", "intelligent": "intelligent smart clever"},
    "hard": {"forceful": "forceful vigorous strenuous", "difficult": "difficult tricky arduous"},
    "dull": {"boring": "boring tedious monotonous", "unintelligent": "unintelligent stupid obtuse"},
    "dark": {"dim": "dim unlit shadowy", "sinister": "sinister evil grim"},
    "cool": {"calm": "calm composed unruffled", "impressive": "impressive excellent awesome"},
}


def labelled(data: Path) -> pl.DataFrame:
    texts = {
        hashlib.sha256(text.encode()).hexdigest()[:10]: text
        for corpus in ("sst", "meld")
        for split in ("train", "test", "reference")
        for text in pl.read_csv(data / corpus / f"{split}.csv", infer_schema=False)["text"]
    }
    labels = pl.read_csv(Path(__file__).parent / "data/homonyms.csv", infer_schema=False)
    found = [text or texts[digest] for digest, text in labels["digest", "text"].rows()]
    return labels.with_columns(text=pl.Series(found))


def score(scorer: Scorer, word: str, uses: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The word's scores in each sentence, and its keywords' (meanings, 3, categories) alone."""
    starts = [re.search(rf"\b{word}\b", text, re.IGNORECASE).start() for text in uses["text"]]
    scores = np.array(
        [
            list(scorer.score_word(word, text, start).values())
            for text, start in zip(uses["text"], starts, strict=True)
        ]
    )
    return scores, np.array([scorer.score_array(text.split()) for text in KEYWORDS[word].values()])


def report(word: str, uses: pl.DataFrame, scores: np.ndarray, keywords: np.ndarray) -> None:
    meanings = list(KEYWORDS[word])
    similarity = (
        l2_normalize(scores) @ l2_normalize(keywords).mean(axis=1).T
    )  # the mean cosine to each three
    meant = np.array([meanings.index(meaning) for meaning in uses["meaning"]])
    matching, opposing = (similarity[np.arange(len(meant)), side] for side in (meant, 1 - meant))
    test = ttest_rel(matching, opposing)
    # A word that ignored its context would still favour its commoner meaning; here it gets 50%.
    nearer = np.mean([(matching > opposing)[meant == side].mean() for side in (0, 1)])
    counts = ", ".join(f"{name} {(meant == side).sum()}" for side, name in enumerate(meanings))
    ratio = f"{matching.mean() / opposing.mean():.2f}" if opposing.mean() > 0 else "–"
    print(
        f"| {word} | {counts} | {matching.mean():.3f} | {opposing.mean():.3f} | {ratio} "
        f"| {test.statistic:.1f} | {test.pvalue:.1g} | {nearer:.0%} |"
    )


def draw_panel(drawing: Drawing, word: str, uses: pl.DataFrame, scores: np.ndarray) -> None:
    """Draw the t-SNE of one word's uses, with a filled or hollow marker for each meaning."""
    perplexity = min(30, (len(scores) - 1) / 3)
    points = TSNE(perplexity=perplexity, metric="cosine", random_state=0).fit_transform(scores)
    left = 10 + PANEL_WIDTH * list(KEYWORDS).index(word)
    x, y = Scale.fit(points[:, 0], left, left + 150), Scale.fit(points[:, 1], 175, 25)
    drawing.add_text(word, left + 75, 12, font_weight="bold")
    drawing.add_shape("rect", x=left, y=25, width=150, height=150, fill="none", stroke="#ddd")
    styles = ({"fill": RAISES}, {"fill": "none", "stroke": LOWERS, "stroke_width": 1.5})
    for index, (meaning, style) in enumerate(zip(KEYWORDS[word], styles, strict=True)):
        legend_y = 190 + 16 * index
        drawing.add_text(meaning, left + 14, legend_y, "start")
        selected = points[(uses["meaning"] == meaning).to_numpy()]
        for center_x, center_y in [(left + 5, legend_y), *((x(a), y(b)) for a, b in selected)]:
            drawing.add_shape("circle", cx=center_x, cy=center_y, r=3.2, **style)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--lexicon", default="empath")
    parser.add_argument("--picture", type=Path, help="A PNG file for the t-SNE of `contrast`.")
    arguments = parser.parse_args()
    everything = labelled(arguments.data)
    uses = {word: everything.filter(word=word) for word in KEYWORDS}
    found = {}
    for method in ("cosine", "contrast"):
        scorer = Scorer(arguments.lexicon, method=method)
        found[method] = {word: score(scorer, word, uses[word]) for word in KEYWORDS}
    found["cosine, each row standardised"] = {
        word: [zscore(part, axis=-1) for part in parts] for word, parts in found["cosine"].items()
    }
    for method, by_word in found.items():
        print(f"\n{method}\n| Word | Sentences | Matching | Opposing | Ratio | t | p | Nearer |")
        for word, parts in by_word.items():
            report(word, uses[word], *parts)
    if arguments.picture:
        drawing = Drawing()
        for word in KEYWORDS:
            draw_panel(drawing, word, uses[word], found["contrast"][word][0])
        Chart("Homonyms", PANEL_WIDTH * len(KEYWORDS), 220, drawing.root).save(arguments.picture)
