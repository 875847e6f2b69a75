import re
from dataclasses import asdict
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from lexprism.scoring.scale import STANDARD_SCALE
from lexprism.views.highlight import render_explanation, render_words

MARKUP = '"><img src=x onerror=alert(1)>'


class ParsedHtml(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(str(html))

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


@given(st.text("ab <>&\"'\n😭é{}"))
def test_text_is_preserved(text):
    words = [{"start": word.start(), "end": word.end()} for word in re.finditer(r"\S+", text)]
    parsed = ParsedHtml(render_words(text, words, [1.0] * len(words)))
    assert parsed.text == text
    assert [tag for tag, _ in parsed.tags] == ["p"] + ["span"] * len(words)


def test_shade_encodes_magnitude_and_class_encodes_sign():
    words = [{"start": start, "end": start + 1} for start in (0, 2, 4)]
    spans = [
        attributes
        for _, attributes in ParsedHtml(render_words("a b c", words, [1.0, -2.0, 0.0])).tags[1:]
    ]
    assert [span["style"][-4:] for span in spans] == ["0.50", "1.00", "0.00"]
    assert [span["class"].split()[1:] for span in spans] == [
        ["lp-raises", "lp-marked"],
        ["lp-lowers", "lp-marked"],
        ["lp-raises"],
    ]


def test_all_explanation_strings_are_escaped():
    span = {"start": 0, "end": len(MARKUP)}
    category = {"name": MARKUP, "score": 1.3, "baseline": 0.3, "contributions": [1.0]}
    explanation = {
        "text": MARKUP,
        "scale": asdict(STANDARD_SCALE),
        "words": [{"text": MARKUP, **span}],
        "categories": [category | {"nearest_terms": [MARKUP]}],
        "senses": [{"word": MARKUP, "sense": MARKUP, "definition": MARKUP, **span}],
    }
    parsed = ParsedHtml(render_explanation(explanation))
    assert "img" not in dict(parsed.tags)
    assert parsed.text.count(MARKUP) == 6
    assert "1.30 standard deviations from ordinary text" in parsed.text
