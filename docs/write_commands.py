"""Writes docs/commands.md from the commands' own help: python docs/write_commands.py"""

import inspect
from pathlib import Path

from typer.main import get_command

from lexprism.cli import build_app

PAGE = Path(__file__).with_name("commands.md")


def format_row(parameter, context):
    name, _ = parameter.get_help_record(context)
    is_flag = parameter.default is None or isinstance(parameter.default, bool)
    default = "required" if parameter.required else "" if is_flag else f"`{parameter.default}`"
    cells = (f"`{name}`", parameter.help or "", default)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def iter_sections(name, command):
    if hasattr(command, "commands"):
        for child, subcommand in command.commands.items():
            yield from iter_sections(f"{name} {child}", subcommand)
        return
    context = command.context_class(command)
    rows = [format_row(parameter, context) for parameter in command.params if not parameter.hidden]
    table = "\n".join(["| Argument or option | Meaning | Default |", "|---|---|---|", *rows])
    yield f"## {name}\n\n{inspect.cleandoc(command.help)}\n\n{table}\n"


def render_page():
    title = "# Commands\n\nGenerated from `--help` by `python docs/write_commands.py`.\n"
    return "\n".join([title, *iter_sections("lexprism", get_command(build_app()))])


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8")
