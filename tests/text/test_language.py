import polars as pl
import pytest

from lexprism.text.language import detect_non_english, is_partly_non_english


@pytest.mark.parametrize(
    "text",
    [
        "Estoy muy feliz con mi trabajo",
        "Hoy fue un día muy feliz con mi familia.",
        "Tengo mucho miedo por el examen de mañana.",
        "Pelkään huomista koetta kovasti.",
        "Das ist nicht mein Tag",
        "Je suis très fatigué",
        "我今天很高兴",
        "Мне грустно",
    ],
)
def test_other_languages_are_detected(text):
    assert is_partly_non_english([text])


def test_short_or_unusual_english_answers_are_not_flagged():
    texts = [
        *("no", "ok", "Fine.", "hello there", "so so", "idk tbh lol", "omg lke ikr", "Not really"),
        *("Siobhan, Oisin, Niamh, Aoife", "sertraline, quetiapine, lamotrigine", "😭😭", "42"),
        *("ಠ_ಠ", r"¯\_(ツ)_/¯", "Loved 東京 so much", "https://example.org/è/già/così", "", None),
    ]
    assert pl.Series(texts).filter(detect_non_english(pl.Series(texts))).to_list() == []
