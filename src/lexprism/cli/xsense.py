"""`lexprism xsense`: train, evaluate and inspect xSense models."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lexprism.cli.options import DEFAULT_MODEL, Encoding, Json, Model, Vectors
from lexprism.cli.terminal import print_status, print_table
from lexprism.senses.xsense.architectures import ARCHITECTURES
from lexprism.senses.xsense.recipe import Recipe

xsense = typer.Typer(
    no_args_is_help=True, help="Train, evaluate and inspect xSense, the model that explains senses."
)

ModelDirectory = Annotated[
    Path | None,
    Option("--from", metavar="DIR", help="A trained model, instead of the shipped one."),
]
_SOURCES = (
    "wordnet, semcor, supplement, definitions, files of `word ; context ; definition`, "
    "or tables with those columns."
)


@xsense.command()
def train(
    sources: Annotated[list[str], Argument(metavar="SOURCE...", help=_SOURCES)],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The output directory.")],
    variant: Annotated[str, Option(metavar="NAME", help=", ".join(ARCHITECTURES))] = Recipe.variant,
    steps: Annotated[int, Option(help="The number of batches.")] = Recipe.steps,
    seed: Annotated[int, Option(help="The random seed.")] = Recipe.seed,
    batch: Annotated[int, Option(help="Triples per batch.")] = Recipe.batch,
    learning_rate: Annotated[float, Option(help="The peak learning rate.")] = Recipe.learning_rate,
    width: Annotated[int, Option(help="The size of word vectors and decoder.")] = Recipe.width,
    dimensions: Annotated[int, Option(help="The size of the sparse code.")] = Recipe.dimensions,
    tokens: Annotated[int, Option(help="The decoder's vocabulary size.")] = Recipe.tokens,
    words: Annotated[int, Option(help="The extractor's vocabulary size.")] = Recipe.words,
    extractor_steps: Annotated[
        int, Option(help="The extractor's batch count.")
    ] = Recipe.extractor_steps,
    model: Model = DEFAULT_MODEL,
    vectors: Vectors = None,
    encoding: Encoding = None,
) -> None:
    """Train a model. After an interruption, the same command resumes from the last checkpoint."""
    from lexprism.senses.xsense import training

    sizes = width, dimensions, tokens, words, extractor_steps
    recipe = Recipe(variant, steps, seed, batch, learning_rate, *sizes)
    result = training.train(
        sources, output, recipe, model=model, vectors=vectors, encoding=encoding
    )
    last = result.settings["history"][-1]
    losses = ", ".join(f"{part} {loss:.2f}" for part, loss in last.items() if part != "step")
    triples = result.settings["triples"]
    print_status(
        f"Saved {output}: {result.variant}, {triples:,} triples. Loss per token: {losses}."
    )


@xsense.command()
def evaluate(
    tests: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help=f"{_SOURCES} The default is the test split."),
    ] = None,
    directory: ModelDirectory = None,
    most: Annotated[int, Option(help="The maximum uses per test.")] = 2000,
    judge: Annotated[
        str, Option(metavar="NAME|DIR", help="The encoder that computes sense match.")
    ] = "all-MiniLM-L6-v2",
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Score generated definitions from 0 to 100, with a constant baseline."""
    from lexprism.senses.xsense import evaluation

    scores = evaluation.evaluate(directory, tests or (), most=most, judge=judge, encoding=encoding)
    if as_json:
        print(json.dumps(scores.to_dicts(), indent=1))
        return
    headings = {"bleu": "BLEU", "rouge_l": "ROUGE-L", "sense_match": "sense match"}
    print_table(scores.rename(headings).to_dicts(), digits=1)


@xsense.command("dimensions")
def list_dimensions(
    query: Annotated[str, Argument(metavar="WORD|NUMBER", help="A word, or a dimension.")],
    top: Annotated[int, Option(min=1, help="The number of dimensions to list.")] = 5,
    directory: ModelDirectory = None,
    as_json: Json = False,
) -> None:
    """List a word's sparse dimensions with their values, or a dimension's words."""
    from lexprism.senses.xsense import load_model

    model = load_model(directory)
    if query.isdecimal():
        words = model.words(int(query))
        print(json.dumps({"index": int(query), "words": words}) if as_json else ", ".join(words))
    elif as_json:
        print(
            json.dumps([asdict(dimension) for dimension in model.dimensions(query, top)], indent=1)
        )
    else:
        for dimension in model.dimensions(query, top):
            print(f"{dimension.index:>4}  {dimension.weight:.2f}  {', '.join(dimension.words)}")
