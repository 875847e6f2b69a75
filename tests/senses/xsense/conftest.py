import itertools

import pytest

from lexprism.senses.xsense import Recipe, train

MEANINGS = {
    "bass": {"fish": "a spiny fish of lakes", "song": "the lowest singing voice"},
    "pitch": {"match": "a field for playing games", "song": "how high a sound is"},
    "net": {"fish": "a mesh for catching fish", "match": "the goal in ball games"},
}
SCENES = {
    "fish": ["the angler", "a fisherman by the river", "the fishing boat", "the trout farmer"],
    "song": ["the choir", "a soprano at the opera", "the orchestra", "the jazz singer"],
    "match": ["the goalkeeper", "a referee at the stadium", "the football team", "the striker"],
}
VERBS = ["liked", "found", "noticed", "lost", "praised", "missed", "wanted", "needed"]
TIMES = ["today", "on Monday", "last year", "again"]


@pytest.fixture(scope="session")
def triples_path(tmp_path_factory):
    """A file in the authors' format, in which only the context determines a word's sense."""
    path = tmp_path_factory.mktemp("xsense") / "triples.txt"
    path.write_text(
        "".join(
            f"{word} ; {subject} {verb} the {word} {time} ; {definition}\n"
            for word, senses in MEANINGS.items()
            for scene, definition in senses.items()
            for subject, verb, time in itertools.product(SCENES[scene], VERBS, TIMES)
        )
    )
    return path


@pytest.fixture(scope="session")
def make_recipe():
    """A factory of small recipes."""
    sizes = dict(batch=32, width=16, dimensions=24, words=200, extractor_steps=10)  # noqa: C408
    return lambda variant="contextual", **overrides: Recipe(
        variant, **(sizes | {"steps": 3} | overrides)
    )


@pytest.fixture(scope="session")
def trained_model(triples_path, make_recipe, small_model):
    """A model that is trained on `triples_path`."""
    recipe = make_recipe(steps=120, width=32, learning_rate=0.02)
    return train(triples_path, triples_path.with_name("model"), recipe, model=small_model)
