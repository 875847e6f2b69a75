"""The options that several commands share, and the decorator that expands option groups."""

from collections import Counter
from collections.abc import Callable
from dataclasses import is_dataclass
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option
from typer.core import TyperCommand, TyperOption

from lexprism.errors import InputError

DEFAULT_MODEL = "all-mpnet-base-v2"

Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT...", help="Tables, documents or directories, or - for standard input."),
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The text column, if it cannot be inferred.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="For files that are not Unicode, such as shift_jis.")
]
LexiconName = Annotated[
    str, Option("--lexicon", metavar="empath|psych|FILE", help="The categories to score.")
]
Categories = Annotated[
    str | None, Option(metavar="A,B", help="Use only these categories, separated by commas.")
]
Exclude = Annotated[
    str | None, Option(metavar="A,B", help="Omit these categories, separated by commas.")
]
MODEL_HELP = "The encoder: a Hugging Face name or a directory."
Model = Annotated[str, Option(metavar="NAME|DIR", help=MODEL_HELP)]
METHOD_HELP = "contrast: in context, 0 is typical. cosine: SenteCon. count, soft: % of words."
Method = Annotated[Literal["contrast", "cosine", "count", "soft"], Option(help=METHOD_HELP)]
Reference = Annotated[
    Path | None, Option(metavar="FILE", help="Unlabelled texts of your domain, to adapt to.")
]
PRECISION_HELP = "fast uses 8-bit arithmetic where it is within tolerance."
Precision = Annotated[Literal["fast", "exact"], Option(help=PRECISION_HELP)]
Vectors = Annotated[
    Path | None, Option(metavar="FILE", help="A word2vec or GloVe file, instead of the encoder.")
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace an output file that lexprism did not write.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


class SingleValueCommand(TyperCommand):
    """A command that rejects a repeated single-valued option, where the last value would win."""

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:  # type: ignore[override]
        """Parse `args`, after checking them for repeated options."""
        _, _, parameters = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(parameters).items():
            if count > 1 and isinstance(option, TyperOption):
                if option.multiple or option.is_flag:
                    continue
                is_list = option.metavar == "A,B"
                advice = "Pass it once, with commas between values." if is_list else "Pass it once."
                raise InputError(f"{max(option.opts, key=len)} is given {count} times. {advice}")
        return super().parse_args(ctx, args)


def split_names(value: str | None) -> list[str] | None:
    """Return the names in a comma-separated option value."""
    return None if value is None else [name.strip() for name in value.split(",") if name.strip()]


def expand_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Replace each parameter whose type is a dataclass by one option for each of its fields.

    The command receives an instance of the dataclass. A field that several groups have is one
    option, whose value all of them receive.
    """
    parameters: dict[str, Parameter] = {}
    groups: dict[str, type] = {}
    own_parameters = signature(command).parameters
    for parameter in own_parameters.values():
        members = [parameter]
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            members = list(signature(parameter.annotation).parameters.values())
        for member in members:
            parameters.setdefault(member.name, member.replace(kind=Parameter.KEYWORD_ONLY))

    def call_command(**values: object) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values[field] for field in signature(group).parameters})
        command(**{name: values[name] for name in own_parameters})

    call_command.__name__, call_command.__doc__ = command.__name__, command.__doc__
    call_command.__signature__ = Signature(list(parameters.values()))  # type: ignore[attr-defined]
    call_command.__annotations__ = {name: p.annotation for name, p in parameters.items()}
    return call_command
