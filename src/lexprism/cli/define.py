"""`lexprism define`"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from lexprism.cli import options
from lexprism.cli.terminal import print_status, sanitize_for_terminal
from lexprism.errors import InputError

if TYPE_CHECKING:
    from lexprism.senses import Definer, Definition, RankedSense


@dataclass(frozen=True)
class SenseOptions:
    """The command-line form of the arguments of `Definer`."""

    glossary: Annotated[
        Path | None,
        Option(metavar="FILE", help="A table of word, definition, examples, instead of WordNet."),
    ] = None
    semcor: Annotated[bool, Option(help="Use SemCor's sentences, if it is installed.")] = True
    model: options.Model = options.DEFAULT_MODEL
    precision: options.Precision = "fast"
    encoding: options.Encoding = None

    def build_definer(self) -> Definer:
        """Return a `Definer` with these settings."""
        from lexprism.senses import Definer, Glossary

        glossary = Glossary(self.glossary, encoding=self.encoding) if self.glossary else None
        return Definer(glossary, model=self.model, precision=self.precision, semcor=self.semcor)


@options.expand_option_groups
def define(
    word: Annotated[str | None, Argument(help="A word or phrase, in any form.")] = None,
    sentence: Annotated[str | None, Argument(help="The sentence that contains it.")] = None,
    start: Annotated[
        int | None, Option(metavar="N", help="The character offset of the occurrence, from 0.")
    ] = None,
    lemma: Annotated[str | None, Option(metavar="WORD", help="The headword, if known.")] = None,
    pos: Annotated[
        str | None, Option(metavar="noun|verb|adj|adv", help="The part of speech, if known.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=0, help="The number of other senses.")] = 5,
    as_json: options.Json = False,
    table: Annotated[
        Path | None,
        Option(
            "--input",
            metavar="FILE",
            help="A table with the columns word and sentence, and optionally start, lemma, pos.",
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="The output table for --input.")
    ] = None,
    xsense: Annotated[bool, Option(help="Add xSense's output for a single word.")] = True,
    overwrite: options.Overwrite = False,
    *,
    senses: SenseOptions,
) -> None:
    """Select the sense of a word in its sentence, or of the word in each row of a table."""
    if table is not None:
        if any(value is not None for value in (word, start, lemma, pos)):
            raise InputError("With --input, the table provides the word, start, lemma and pos.")
        if as_json and output:
            raise InputError("Pass --json or -o, not both. -o OUT.jsonl writes JSON Lines.")
        _define_table(senses, table, output, as_json, overwrite)
    elif word is None or sentence is None:
        raise InputError('Pass a word and its sentence, as in: define bass "We caught a bass."')
    elif output is not None:
        raise InputError("-o requires --input. To save one result, add: --json > result.json")
    else:
        definer = senses.build_definer()
        result = definer.define(word, sentence, start=start, lemma=lemma, pos=pos, xsense=xsense)
        echo(json.dumps(result.to_dict(), indent=2) if as_json else _format_result(result, top))


def _define_table(
    senses: SenseOptions, path: Path, output: Path | None, as_json: bool, overwrite: bool
) -> None:
    from lexprism.jobs import check_destination
    from lexprism.tables import open_table, serialize_table, write_table

    table = open_table(str(path), encoding=senses.encoding)
    signature = ("sense", "definition", "confidence", "source")
    paths = [*table.paths, senses.glossary]
    check_destination(output, paths, overwrite=overwrite, signature=signature)
    definer = senses.build_definer()
    result = definer.define_table(table.read())
    if as_json:
        echo(serialize_table(result, "rows.jsonl"), nl=False)
    else:
        write_table(result, output, inputs=table.paths)
    undefined_count = (result["source"] == "none").sum()
    note = f" Rows without a fitting sense: {undefined_count:,}." if undefined_count else ""
    counts = f"{result['sense'].count():,} of {result.height:,} rows"
    print_status(f"Defined {counts} from {definer.dictionary.name}.{note}")


def _format_sense(sense: Definition | RankedSense) -> str:
    pos = f" ({sense.pos})" if sense.pos else ""
    return f"{sense.lemma}{pos}: {sense.definition}"


def _format_result(result: Definition, top: int) -> str:
    if result.source == "none":
        lines = [f"{result.word}: no definition"]
    else:
        lines = [
            _format_sense(result),
            f"  Sense {result.sense}, confidence {result.confidence:.2f}",
        ]
        lines += [f"  Synonyms: {', '.join(result.synonyms)}"] if result.synonyms else []
        lines += [f'  Example: "{example}"' for example in result.examples[:1]]
    lines += [f"  {result.basis}"]
    if result.no_sense_probability >= 0.1 and (result.sense or result.alternatives):
        lines += [f"  Probability that no listed sense fits: {result.no_sense_probability:.2f}"]
    if others := result.alternatives[:top]:
        title = "Other senses" if result.sense else "Listed senses"
        lines += ["", f"{title} ({len(others)} of {len(result.alternatives)})"]
        lines += [f"  {other.confidence:.2f}  {_format_sense(other)}" for other in others]
    if result.dimensions:
        lines += ["", "xSense's dimensions, with their weights and top words"]
        lines += [
            f"  {d.weight:.2f}  #{d.index:<4} {', '.join(d.words)}" for d in result.dimensions
        ]
        if result.generated:
            lines += ["", f"Generated by xSense (may be wrong): {result.generated}"]
        else:
            lines += ["", "xSense's generated definition is withheld: it does not fit this use."]
    return "\n".join(map(sanitize_for_terminal, lines))
