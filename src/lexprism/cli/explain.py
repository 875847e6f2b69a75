"""`lexprism explain`."""

import json
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import sanitize_for_terminal

if TYPE_CHECKING:
    from lexprism.scoring import CategoryEvidence, Explanation

# Blue and orange, as in the explorer, because colour-blind readers can distinguish them.
_POSITIVE_RGB, _NEGATIVE_RGB = (90, 165, 235), (245, 150, 40)
_MAX_SENTENCE_COUNT, _MAX_SENTENCE_LENGTH = 2, 100


@options.expand_option_groups
def explain(
    text: Annotated[str, Argument(help="The text to explain.")],
    top: Annotated[int, Option(metavar="N", help="The number of categories to show.")] = 5,
    senses: Annotated[
        bool, Option("--senses", help="Also define the words that drive the scores.")
    ] = False,
    *,
    scoring: ScoringOptions,
    as_json: options.Json = False,
) -> None:
    """Show a text's highest categories, and each word's contribution to them."""
    categories = options.split_names(scoring.categories)
    explanation = scoring.build_scorer().explain(text, top, categories, senses=senses)
    if as_json:
        print(json.dumps(explanation.to_dict(), indent=1))
    else:
        _print_explanation(explanation)


def _print_explanation(explanation: Explanation) -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    console = Console(highlight=False, markup=False, emoji=False)
    for category in explanation.categories:
        console.print(
            Text.assemble((sanitize_for_terminal(category.name), "bold"), f"  {category.score:.2f}")
        )
        highlighted = Text(sanitize_for_terminal(explanation.text))
        largest = max(map(abs, category.contributions), default=0.0)
        for word, contribution in zip(explanation.words, category.contributions, strict=True):
            if abs(contribution) > largest / 8:
                rgb = (
                    round(255 - (255 - channel) * abs(contribution) / largest)
                    for channel in (_POSITIVE_RGB if contribution > 0 else _NEGATIVE_RGB)
                )
                highlighted.stylize("black on rgb({},{},{})".format(*rgb), word.start, word.end)
        lines = [
            Text(sanitize_for_terminal(line), "dim")
            for line in _format_evidence(explanation, category)
        ]
        console.print(Padding(Text("\n").join([highlighted, *lines]), (0, 0, 1, 2), expand=False))
    if not explanation.categories:
        console.print("No word of this text is in the lexicon.")
    for sense in explanation.senses:
        definition = sanitize_for_terminal(f"  {sense.definition}")
        console.print(Text.assemble((sanitize_for_terminal(sense.word), "bold"), definition))
    console.print(Text(explanation.scale.description, "dim"))


def _format_evidence(explanation: Explanation, category: CategoryEvidence) -> list[str]:
    """Return a line each for the top words, the top sentences of a longer text, and the terms."""
    words = ", ".join(
        f"{explanation.words[index].text} {category.contributions[index]:+.2f}"
        for index in category.drivers()
    )
    lines = [f"words: {words}"] if words else []
    sentences = sorted(
        zip(category.sentence_contributions, explanation.sentence_spans, strict=False), reverse=True
    )
    for contribution, (start, end) in sentences[: min(_MAX_SENTENCE_COUNT, len(sentences) - 1)]:
        if contribution > max(0.0, sentences[0][0] / 5):
            sentence = shorten(explanation.text[start:end], _MAX_SENTENCE_LENGTH, placeholder="…")
            lines.append(f"sentence {contribution:+.2f}: {sentence}")
    if category.nearest_terms:
        lines.append(f"nearest terms: {', '.join(category.nearest_terms)}")
    return lines
