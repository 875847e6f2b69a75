"""The XML of Yoshikoder (`.ykd`) and Lexicoder (`.lcd`): `cnode` categories, `pnode` terms."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from lexprism.lexicon.definitions import MAX_DEPTH
from lexprism.lexicon.formats.entries import LexiconBuilder, build_line_error


@dataclass
class _Node:
    line: int
    name: str
    description: str = ""
    terms: list[tuple[int, str]] = field(default_factory=list)
    children: list[_Node] = field(default_factory=list)


def find_declared_encoding(data: bytes) -> str | None:
    """Return the legacy encoding that an XML declaration names, if there is one."""
    match = re.match(rb"""<\?xml[^>]{0,99}encoding=["']((?i:(?!utf))[\w.-]{1,40})""", data)
    return match[1].decode() if match else None


def read_xml(text: str, builder: LexiconBuilder) -> None:
    """Read nested categories. A single root around them is only the dictionary's title."""
    roots = _parse_nodes(text.replace("\0", "\ufffd"))
    if len(roots) == 1 and roots[0].children and not roots[0].terms:
        roots = roots[0].children
    for node in roots:
        _add_node(node, (), builder)


def _parse_nodes(text: str) -> list[_Node]:
    parser = expat.ParserCreate()
    path = [_Node(0, "")]
    leading_line_count = text[: len(text) - len(text.lstrip())].count("\n")

    def get_line() -> int:
        return parser.CurrentLineNumber + leading_line_count

    def handle_start(tag: str, attributes: dict[str, str]) -> None:
        name = attributes.get("name", "")
        if tag == "cnode":
            if len(path) > MAX_DEPTH:
                raise build_line_error(
                    get_line(), f"the categories are nested more than {MAX_DEPTH} deep."
                )
            node = _Node(get_line(), name, attributes.get("desc", ""))
            path[-1].children.append(node)
            path.append(node)
        elif tag == "pnode":
            if len(path) == 1:
                raise build_line_error(get_line(), "a term has no category. Put it inside a cnode.")
            path[-1].terms.append((get_line(), name))

    def reject_entity(*_: object) -> None:
        raise build_line_error(
            get_line(), "XML entities are not expanded. Write the terms out in full."
        )

    parser.StartElementHandler = handle_start
    parser.EndElementHandler = lambda tag: path.pop() if tag == "cnode" else None
    parser.EntityDeclHandler = parser.SkippedEntityHandler = reject_entity
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise build_line_error(
            error.lineno + leading_line_count, f"this is not well-formed XML ({reason})."
        ) from None
    return path[0].children


def _add_node(node: _Node, headings: tuple[str, ...], builder: LexiconBuilder) -> None:
    category = builder.add_category(node.line, *headings, node.name, is_heading=bool(node.children))
    category.description = node.description
    for line, term in node.terms:
        builder.add_term(line, category, term)
    for child in node.children:
        _add_node(child, category.path, builder)
