"""The command line. A command only parses, calls the Python API and prints."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from lexprism.cli.options import SingleValueCommand
from lexprism.cli.terminal import exit_with_error, report_to_terminal
from lexprism.errors import LexprismError

COMMANDS = (
    "score",
    "explain",
    "sample",
    "lexicon",
    "describe",
    "compare",
    "fit",
    "predict",
    "style-matching",
    "define",
    "concordance",
    "xsense",
    "serve",
)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"lexprism {version('lexprism')}")
        raise typer.Exit


def build_app(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    """Return the application. Each command is a function or group named after its module."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def accept_global_options(
        version: Annotated[
            bool, typer.Option("--version", callback=_print_version, help="Show the version.")
        ] = False,
    ) -> None:
        """Score texts on a lexicon's categories, and explain what a word means in its sentence."""

    for name in commands:
        identifier = name.replace("-", "_")
        command = getattr(import_module(f"lexprism.cli.{identifier}"), identifier)
        if isinstance(command, typer.Typer):
            for subcommand in command.registered_commands:
                subcommand.cls = SingleValueCommand
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=SingleValueCommand)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the application. It always raises `SystemExit`."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # the console's encoding may lack a character
        sys.stdout.reconfigure(errors="replace")
    app = build_app([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
    try:
        with report_to_terminal():
            app(arguments, prog_name="lexprism")
    except LexprismError as error:
        exit_with_error(str(error))
    except BrokenPipeError:  # the reader of a pipe, such as `head`, closed it
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        exit_with_error(f"{error.strerror}: {error.filename}" if error.filename else str(error))
