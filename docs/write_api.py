"""Writes docs/api.md from the public names' docstrings: python docs/write_api.py"""

import annotationlib
import importlib
import inspect
import re
from functools import cached_property
from pathlib import Path

PAGE = Path(__file__).with_name("api.md")
MODULES = (
    "lexprism",
    "lexprism.analysis",
    "lexprism.jobs",
    "lexprism.senses",
    "lexprism.senses.xsense",
    "lexprism.integrations.sklearn",
    "lexprism.web",
)


def format_signature(name, function):
    signature = inspect.signature(function, annotation_format=annotationlib.Format.STRING)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    plain = signature.replace(parameters=parameters, return_annotation=signature.empty)
    return name + re.sub(r"<[^<>]*>", "...", str(plain))


def format_docstring(value):
    """Convert `Args:` sections to lists, and doctests to code blocks."""
    blocks = []
    for block in (inspect.getdoc(value) or "").split("\n\n"):
        title, _, body = block.partition("\n")
        if block.startswith(">>>"):
            blocks.append(f"```pycon\n{block}\n```")
        elif re.fullmatch(r"\w+:", title):
            blocks.append(
                re.sub(r"(?m)^ {4}(\*{0,2}[\w, ]+):", r"- `\1`:", body).replace("      ", "")
            )
        else:
            blocks.append(block)
    return "\n\n".join(blocks)


def iter_sections(name, value):
    has_signature = not (inspect.isclass(value) and issubclass(value, BaseException))
    signature = f"`{format_signature(name, value)}`\n\n" if has_signature else ""
    yield f"### {name}\n\n{signature}{format_docstring(value)}\n"
    for member_name, member in vars(value).items() if inspect.isclass(value) else ():
        if member_name.startswith("_") or not inspect.getdoc(member):
            continue
        if isinstance(member, property | cached_property):
            yield f"**`{name}.{member_name}`**: {format_docstring(member)}\n"
        elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
            method = getattr(value, member_name)
            signature = format_signature(f"{name}.{member_name}", method)
            yield f"**`{signature}`**: {format_docstring(method)}\n"


def render_page():
    sections = ["# Python API\n\nGenerated from the docstrings by `python docs/write_api.py`.\n"]
    documented = []
    for module_name in MODULES:
        module = importlib.import_module(module_name)
        sections.append(f"## {module_name}\n")
        local_names = [
            n for n, v in vars(module).items() if getattr(v, "__module__", "") == module_name
        ]
        for name in getattr(module, "__all__", local_names):
            value = getattr(module, name)
            if callable(value) and not name.startswith("_") and value not in documented:
                documented.append(value)
                sections += iter_sections(name, value)
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8")
