"""`lexprism lexicon show|convert|expand|audit`, and the group of all `lexicon` commands."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.lexicon_convert import convert
from lexprism.cli.lexicon_discover import discover
from lexprism.cli.lexicon_output import Output, print_sections, report_result
from lexprism.cli.lexicon_train import train
from lexprism.cli.lexicon_validate import validate
from lexprism.errors import InputError

if TYPE_CHECKING:
    from lexprism.corpus import Corpus
    from lexprism.lexicon import Lexicon

lexicon = Typer(no_args_is_help=True, help="Build, inspect, train and validate lexicons.")

Source = Annotated[str, Argument(metavar="empath|psych|style|FILE", help="The lexicon.")]
CorpusPath = Annotated[
    str | None, Option(metavar="FILE", help="Your own texts: a table or a directory.")
]


@lexicon.command()
def show(
    source: Source = "empath",
    names: Annotated[
        list[str] | None, Argument(metavar="[CATEGORY]...", help="Show these in full.")
    ] = None,
    categories: options.Categories = None,
    term: Annotated[
        str | None, Option(metavar="WORD", help="Show what a word or phrase counts as.")
    ] = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """List a lexicon's categories, or show some of them in full."""
    from lexprism.analysis.workbench.overview import build_overview

    selected_names = [*(names or []), *(options.split_names(categories) or [])]
    loaded = _load_lexicon(source, encoding, selected_names or None)
    sections = build_overview(loaded, full=bool(selected_names), term=term)
    if as_json:
        content = {key: value for key, value in loaded.to_dict().items() if key != "unscored"}
        print(json.dumps(content if term is None else sections[0].rows, indent=1))
    else:
        print_sections(sections)


lexicon.command()(convert)


@lexicon.command()
@options.expand_option_groups
def expand(
    seeds: Annotated[
        list[str] | None, Argument(metavar="[SEED]...", help="A few words of the category.")
    ] = None,
    source: options.LexiconName = "empath",
    category: Annotated[
        str | None, Option(metavar="NAME", help="Take the seeds from this category of --lexicon.")
    ] = None,
    corpus: CorpusPath = None,
    top: Annotated[int, Option(metavar="N", min=1, help="The number of suggestions.")] = 50,
    avoid: Annotated[
        str | None, Option(metavar="A,B", help="Rank the neighbours of these words lower.")
    ] = None,
    output: Output = None,
    overwrite: options.Overwrite = False,
    model: options.Model = options.DEFAULT_MODEL,
    precision: options.Precision = "fast",
    vectors: options.Vectors = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
    *,
    reading: InputOptions,
) -> None:
    """Suggest more terms from a few seeds, from common English or your own texts."""
    from lexprism.analysis.workbench import expansion

    words = options.split_names(",".join(seeds or [])) or []
    if category is None and source != "empath":
        raise InputError(f"Name the category of {source} to expand with --category.")
    texts = _open_corpus(corpus, reading, output, overwrite, [source, vectors], "nearest_seed")
    result = expansion.expand(
        _load_lexicon(source, encoding).add_terms(category, words)[category] if category else words,
        corpus=texts,
        top=top,
        avoid=options.split_names(avoid) or (),
        model=model,
        precision=precision,
        vectors=vectors,
    )
    report_result(result, output, as_json, texts.paths if texts is not None else ())


@lexicon.command()
@options.expand_option_groups
def audit(
    source: Source = "empath",
    corpus: CorpusPath = None,
    categories: options.Categories = None,
    exclude: options.Exclude = None,
    senses: Annotated[
        bool, Option(help="With --corpus: flag terms that are used in other senses.")
    ] = True,
    sense_terms: Annotated[
        int, Option(metavar="N", min=1, help="Check the senses of this many terms.")
    ] = 60,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="Your own senses, instead of WordNet's.")
    ] = None,
    output: Output = None,
    overwrite: options.Overwrite = False,
    model: options.Model = options.DEFAULT_MODEL,
    precision: options.Precision = "fast",
    encoding: options.Encoding = None,
    as_json: options.Json = False,
    *,
    reading: InputOptions,
) -> None:
    """Find stray terms and overlaps, and with a corpus, the terms that drive each count."""
    from lexprism.analysis.workbench import audit as audit_module

    loaded = _load_lexicon(source, encoding)
    texts = _open_corpus(corpus, reading, output, overwrite, [source, glossary], "coherence")
    result = audit_module.audit(
        loaded,
        texts,
        categories=_load_lexicon(
            loaded, None, options.split_names(categories), options.split_names(exclude)
        ).names,
        senses=senses,
        sense_terms=sense_terms,
        glossary=glossary,
        model=model,
        precision=precision,
    )
    report_result(result, output, as_json, texts.paths if texts is not None else ())


for command in (validate, train, discover):
    lexicon.command()(command)


def _load_lexicon(
    source: str | Lexicon,
    encoding: str | None,
    categories: list[str] | None = None,
    exclude: list[str] | None = None,
) -> Lexicon:
    from lexprism.lexicon import Lexicon

    loaded = Lexicon.load(source, encoding=encoding)
    loaded = loaded if categories is None else loaded.select(categories)
    return loaded.drop(exclude) if exclude else loaded


def _open_corpus(
    texts: str | None,
    reading: InputOptions,
    output: Path | None,
    overwrite: bool,
    other_inputs: Iterable[object],
    output_column: str,
) -> Corpus | None:
    """Open the corpus, if there is one, and check that `output` replaces no data."""
    from lexprism.jobs import check_destination

    corpus = None if texts is None else reading.open_corpus([texts])
    inputs = [*other_inputs, *(() if corpus is None else corpus.paths)]
    check_destination(output, inputs, overwrite=overwrite, signature=[output_column])
    return corpus
