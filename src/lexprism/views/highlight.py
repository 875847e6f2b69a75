"""A text with each word shaded by its contribution to a score."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup, escape

from lexprism.views.bars import render_bars
from lexprism.views.markup import add_stylesheet, render_template
from lexprism.views.numbers import format_number

_WORD_TEMPLATE = Markup(
    '<span class="lp-word {classes}" style="--lp-share:{share:.2f}" title="{title}">{text}</span>'
)
_MIN_UNDERLINED_SHARE = 0.15  # of the largest absolute contribution


def render_words(
    text: str,
    words: Sequence[Mapping[str, Any]],
    contributions: Sequence[float],
    senses: Sequence[Mapping[str, Any]] = (),
) -> Markup:
    """Return `text` with each word shaded by its contribution. Offsets are in code points.

    Words that raise the score are blue and underlined; those that lower it are orange and dotted.

    >>> render_words("tea <3", [{"start": 0, "end": 3}], [0.5]).striptags()
    'tea <3'
    """
    max_contribution = max(map(abs, contributions), default=0.0) or 1.0
    definitions = {sense["start"]: sense["definition"] for sense in senses}
    segments, offset = [], 0
    for word, contribution in zip(words, contributions, strict=True):
        start, end = max(word["start"], offset), max(word["end"], offset)
        share = abs(contribution) / max_contribution
        sign_class = "lp-lowers" if contribution < 0 else "lp-raises"
        title = format_number(float(contribution), signed=True)
        segments += [
            escape(text[offset:start]),
            _WORD_TEMPLATE.format(
                classes=sign_class if share < _MIN_UNDERLINED_SHARE else f"{sign_class} lp-marked",
                share=share,
                title=f"{title}: {definitions[start]}" if start in definitions else title,
                text=text[start:end],
            ),
        ]
        offset = end
    segments.append(escape(text[offset:]))
    return Markup('<p class="lp-text" dir="auto">{}</p>').format(Markup().join(segments))


def render_evidence(explanation: Mapping[str, Any], category: Mapping[str, Any]) -> Markup:
    """Return one category of `explanation`: its shaded words, their sum and the nearest terms."""
    senses = explanation.get("senses") or ()
    score = format_number(float(category["score"]))
    return render_template(
        "evidence.html",
        category=category,
        meaning=explanation["scale"]["value_template"].format(score),
        words=render_words(
            explanation["text"], explanation["words"], category["contributions"], senses
        ),
        from_words=float(sum(category["contributions"])),
    )


def render_explanation(explanation: Mapping[str, Any]) -> Markup:
    """Return the view of `Explanation.to_dict()`, with its stylesheet.

    >>> from lexprism import Scorer
    >>> explanation = Scorer({"drinks": ["tea"]}, method="count").explain("Tea!")
    >>> "100.00% of the words" in render_explanation(explanation.to_dict())
    True
    """
    categories = explanation["categories"]
    return add_stylesheet(
        render_template(
            "explanation.html",
            bars=render_bars({category["name"]: category["score"] for category in categories}),
            note=explanation["scale"]["description"],
            evidence=[render_evidence(explanation, category) for category in categories],
            senses=explanation.get("senses") or (),
        )
    )
