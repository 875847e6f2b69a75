import itertools
import json

import numpy as np
import pytest

from lexprism.analysis.workbench import audit_senses
from lexprism.analysis.workbench.audit import audit
from lexprism.analysis.workbench.word_space import build_word_space
from lexprism.encoders import load_encoder
from lexprism.errors import LexprismWarning, ModelError
from lexprism.lexicon import Category, Lexicon, Matcher
from lexprism.senses import Definer
from lexprism.senses.wordnet import find_wordnet

LEXICON = Lexicon(
    {
        "temperature": ["cool", "cold", "chilly", "warm", "hot", "freez*"],
        "weather": ["cold", "chilly", "rain", "snow", "storm"],
        "mixed": ["spoon", "theory", "purple", "jump", "tax"],
    }
)
APPROVAL = [
    "That band is so cool, everyone admires them.",
    "He is the most popular, cool kid in school.",
] * 3
CHILL = ["A cool breeze blew in from the sea.", "Store the wine in a cool, dark cellar."]
CORPUS = [*APPROVAL, *CHILL, "The night was cold.", "It was cold and snowy outside."]
GLOSSARY = {
    "cool": ["fairly cold; of low temperature", "fashionable, stylish and admired"],
    "cold": ["of very low temperature"],
}


def test_unrelated_terms_of_empath_death_are_strays(small_model):
    death = audit("empath", categories=["death"], model=small_model)["death"]
    strays = {stray.term: stray.closer_to for stray in death.strays}
    assert (strays["wife"], strays["son"]) == ("family", "children")
    assert not {"death", "funeral", "corpse", "die"} & set(strays)


def test_coherence_and_overlaps(small_model):
    result = audit(LEXICON, model=small_model)
    embed_texts = build_word_space(load_encoder(small_model)).embed_texts(
        list(LEXICON["weather"].terms)
    )
    pairs = [a @ b for a, b in itertools.combinations(embed_texts, 2)]
    assert result["weather"].coherence == pytest.approx(np.mean(pairs), abs=1e-3)
    assert result["weather"].coherence > 0.25 > 0.1 > result["mixed"].coherence
    assert result["weather"].term_consistency > 0.7 > 0.4 > result["mixed"].term_consistency
    (overlap,) = result["weather"].overlaps
    assert (overlap.category, overlap.shared, overlap.share) == ("temperature", 2, 0.4)
    assert result["mixed"].overlaps == ()


def test_categories_without_positive_terms(small_model):
    hope = ["I am hopeful for the best.", "Things will work out.", "The future looks bright."]
    lexicon = Lexicon(
        [
            Category("hope", sentences=tuple(hope)),
            Category("empty"),
            Category("one", {"tea": 1}),
            Category("minus", dict.fromkeys(["sad", "gloomy", "unhappy", "glum", "spoon"], -1)),
            Category("prep", dict.fromkeys(["of", "to", "under", "spoon"], 1), grammatical=True),
        ]
    )
    result = audit(lexicon, ["No term here <b>"], model=small_model, glossary=GLOSSARY)
    assert result["hope"].coherence > 0.1
    assert result["empty"].coherence is result["one"].term_consistency is None
    assert result["minus"].strays[0].term == "spoon"
    assert result["prep"].strays == ()
    assert (result.coverage, result["one"].usage.count) == (0, 0)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["texts"] == 1
    assert result.to_frame().height == 5
    assert "spoon" in result._repr_html_()


def test_counts_in_a_corpus(small_model):
    rng = np.random.default_rng(0)
    terms = {"cool": 1, "cold": 2, "ice cream": -1, "hot": 1}
    # More than one batch, with a match rate that varies between texts.
    rates = rng.uniform(0, 0.24, 5000)
    texts = [" ".join(rng.choice([*terms, "the"], 12, p=[p] * 4 + [1 - 4 * p])) for p in rates]
    result = audit({"t": terms}, [*texts, None], senses=False, model=small_model)
    totals, items = Matcher(Lexicon({t: {t: w} for t, w in terms.items()})).count(texts)
    halves = [(items[:, [0, n]].sum(axis=1), items.sum(axis=1)) for n in (1, 2, 3)]
    guttman = [
        2 * (1 - (half.var() + (whole - half).var()) / whole.var()) for half, whole in halves
    ]
    joined = " ".join(texts)
    words = {term: joined.count(term) * len(term.split()) for term in terms}
    usage = result["t"].usage
    assert usage.count_alpha == pytest.approx(np.mean(guttman))
    assert {driver.term: driver.count for driver in usage.drivers} == words
    assert usage.drivers[0].share == pytest.approx(
        max(2 * words["cold"], words["ice cream"]) / (usage.count + words["cold"])
    )
    assert (result.texts, result.coverage) == (5000, sum(words.values()) / totals.sum())


def test_cool_as_approval_is_flagged_under_temperature(small_model):
    category_audit = audit(LEXICON, CORPUS, glossary=GLOSSARY, model=small_model)["temperature"]
    (flag,) = category_audit.senses
    assert (flag.term, flag.definition) == ("cool", GLOSSARY["cool"][1])
    assert set(flag.examples) == set(APPROVAL)
    assert (flag.share_of_uses, flag.share_at_stake) == pytest.approx((6 / 8, 6 / 10))
    assert [sense.fits for sense in category_audit.term_senses[0].senses] == [False, True]
    assert (category_audit.share_checked, category_audit.share_at_stake) == pytest.approx((1, 0.6))


@pytest.mark.skipif(find_wordnet() is None, reason="needs WordNet")
def test_senses_from_wordnet(small_model):
    music = {"music": ["band", "guitar", "song", "concert", "melody", "drummer"]}
    texts = ["The jazz band played all night.", "Wrap a rubber band around the letters."]
    flags = audit(music, texts, model=small_model)["music"].senses
    assert [flag.examples for flag in flags] == [(texts[1],)]


def test_sense_check_is_limited_to_sampled_uses(small_model, monkeypatch):
    defined_uses = []
    define_many = Definer.define_many

    def record_uses(definer, uses, **options):
        defined_uses.extend(uses)
        return define_many(definer, uses, **options)

    monkeypatch.setattr(Definer, "define_many", record_uses)
    texts = [f"Day {day}. It was cool, then cold. We left." for day in range(5000)] + ["So cool"]
    with pytest.warns(LexprismWarning, match="checked for 1 of the 2 terms"):
        audit(
            LEXICON,
            texts,
            categories=["temperature"],
            sense_terms=1,
            glossary=GLOSSARY,
            model=small_model,
        )
    assert len(defined_uses) == audit_senses.MAX_USES_PER_TERM
    assert {(text.strip(), text[start:end]) for text, start, end in defined_uses} <= {
        ("It was cool, then cold.", "cool"),
        ("So cool", "cool"),
    }


def test_missing_wordnet_skips_only_the_sense_check(small_model, monkeypatch):
    def raise_missing(definer):
        raise ModelError("WordNet is not installed.")

    monkeypatch.setattr(Definer, "dictionary", property(raise_missing))
    with pytest.warns(LexprismWarning, match="senses were not checked. WordNet is not installed"):
        result = audit(LEXICON, CORPUS, model=small_model)
    assert (result["temperature"].usage.count, result["temperature"].share_at_stake) == (10, None)
    assert len(result.notes) == 1
