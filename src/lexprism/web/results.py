"""Analysis results, and the provenance that each one carries."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel

type ArgumentValue = str | int | float | bool | Iterable[str] | None
type FileBuilder = Callable[[str], bytes]
"""Takes a file name, whose extension selects the format, and returns the content."""


class Provenance(BaseModel):
    """What a result was computed from. `scores_id` changes with every input to the scores."""

    scores_id: str
    corpus_id: str
    corpus: str
    text_columns: list[str]
    lexicons: list[str]
    revisions: list[str]
    model: str | None
    method: str | None
    command: str


class ResultResponse(BaseModel):
    """The fields that all results share. `files` can be fetched from `results/{id}/{file}`."""

    id: str
    provenance: Provenance
    notes: list[str] = []
    files: list[str] = []


@dataclass(frozen=True, eq=False)
class Result:
    """A response, the Python value behind it, and a builder for each of its files by stem."""

    response: ResultResponse
    value: object = None
    builders: Mapping[str, FileBuilder] = field(default_factory=dict)


def remove_option_advice(notes: Iterable[str]) -> list[str]:
    """Return `notes` without their later sentences that name command-line options.

    >>> remove_option_advice(["Texts are clustered. Pass --independent to prevent it."])
    ['Texts are clustered.']
    """
    return [re.sub(r"(?<=\.) [^.]* --\w[^.]*\.(?!\S)", "", note) for note in notes]


def format_command(words: Iterable[str], options: Mapping[str, ArgumentValue]) -> str:
    """Return the `lexprism` command line with `words` and the `options` that have a value.

    >>> format_command(["score", "my diary.csv"], {"where": ["a=1", "b=2"], "no_header": False})
    "lexprism score 'my diary.csv' --where a=1 --where b=2"
    """
    arguments = ["lexprism", *words]
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            arguments.append(flag)
        elif isinstance(value, str | int | float):
            arguments += [] if value is False else [flag, str(value)]
        else:
            arguments += [part for item in value or () for part in (flag, item)]
    return shlex.join(arguments)
