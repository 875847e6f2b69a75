"""LIWC's `.dic` format, and the names of its grammatical categories."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from lexprism.lexicon.category import Condition, clean_term
from lexprism.lexicon.context import ContextTerm, parse_context_term
from lexprism.lexicon.formats.entries import (
    CategoryBuilder,
    LexiconBuilder,
    Outline,
    build_line_error,
    number_lines,
)

_DIVIDER = re.compile(r"^[^\S\n]*+%[^\S\n]*+$", re.MULTILINE)
_HEADER = re.compile(r"(\d{1,9})\s+(.*)")
# An id, `(a b)x/y` or `<word>x/y`.
_CODE = re.compile(
    r"[\s,;]*+(?:\((?P<after>[\d ]{1,999})\)|<(?P<before>[^<>\s]{1,99})>)?"
    r"(?P<then>\d{1,9})(?:/(?P<otherwise>\d{1,9}))?(?=[\s,;]|$)"
)

# The paper's list (its appendix B.1), and the spellings of LIWC2007 and LIWC-22.
_GRAMMAR_NAMES = {"funct", "pronoun", "ppron", "ipron", "shehe", "auxverb", "preps", "conj"}
_LIKELY_GRAMMAR_NAMES = {
    "function",
    "i",
    "we",
    "you",
    "they",
    "article",
    "prep",
    "adverb",
    "negate",
}
_LIKELY_GRAMMAR_NAMES |= {"verb", "adj", "det", "interrog", "quant", "linguistic"}
_AMBIGUOUS_NAMES = {"number", "compare", "quantity"}


def find_grammatical_names(names: Sequence[str]) -> set[str]:
    """Return those of `names` that are LIWC's word classes, if the names resemble LIWC's.

    >>> sorted(find_grammatical_names(["pronoun", "number", "anger"]))
    ['number', 'pronoun']
    >>> find_grammatical_names(["number"])
    set()
    """
    lowered = set(map(str.lower, names))
    if not lowered & _GRAMMAR_NAMES and len(lowered & _LIKELY_GRAMMAR_NAMES) < 2:
        return set()
    return {
        name
        for name in names
        if name.lower() in _GRAMMAR_NAMES | _LIKELY_GRAMMAR_NAMES | _AMBIGUOUS_NAMES
    }


def is_dic(text: str) -> bool:
    """Return whether `text` has two lines that contain only `%`."""
    return len(_DIVIDER.split(text, maxsplit=2)) == 3


def read_dic(text: str, builder: LexiconBuilder) -> None:
    """Read categories with ids between two `%` lines, then a term and its ids on each line."""
    lines = number_lines(text)
    first, second, *_ = (index for index, (_, line) in enumerate(lines) if line.strip() == "%")
    categories = _read_header(lines[first + 1 : second], builder)
    entries = [(number, *_split_entry(line.strip())) for number, line in lines[second + 1 :]]
    terms = {term.lower() for _, term, _ in entries}
    # The names that "(53) like*" or "(discrep) like*" can refer to. In "(i) like*", i is a word.
    names = {str(id_): category.path[-1] for id_, category in categories.items()}
    names |= {name.lower(): name for name in names.values() if name.lower() not in terms}
    entries = [(number, _resolve_category_context(term, names), c) for number, term, c in entries]
    contexts = {term: context for _, term, _ in entries if (context := parse_context_term(term))}
    targets = Counter(context.target for context in contexts.values())
    for number, term, code_text in entries:
        codes = list(_read_codes(number, code_text, categories, builder))
        if not code_text and term not in contexts and term not in targets:
            builder.add_warning(number, "a term has no category.")
        if not codes:
            builder.add_term(number, None, term)
        for category, condition in codes:
            term_count = len(category.terms)
            term = builder.add_term(number, category, term)
            if condition is None:
                category.conditions.pop(term, None)
            elif len(category.terms) > term_count or term in category.conditions:
                rules = (*category.conditions.get(term, ()), condition)
                category.conditions[term] = tuple(dict.fromkeys(rules))
    for term, context in contexts.items():
        is_condition = (
            not context.previous and bool(context.categories) + len(context.following) == 1
        )
        if is_condition and targets[context.target] == 1 and context.target in terms:
            _convert_to_conditions(clean_term(term), context, categories.values(), builder)


def _convert_to_conditions(
    term: str,
    context: ContextTerm,
    categories: Collection[CategoryBuilder],
    builder: LexiconBuilder,
) -> None:
    """Replace the only context term of a listed word with the equivalent conditions on that word.

    This reverses what `format_dic` does with conditions.
    """
    target = clean_term(context.target)
    if any(target in category.conditions or term in category.conditions for category in categories):
        return
    for category in categories:
        is_in_context, is_default = term in category.terms, target in category.terms
        if is_in_context != is_default:
            condition = Condition(context.categories, context.following, unless=is_default)
            category.terms[target], category.conditions[target] = 1.0, (condition,)
        category.terms.pop(term, None)
    builder.discard_unassigned(term)


def _resolve_category_context(term: str, names: Mapping[str, str]) -> str:
    """Return `term` with `(@name)` for a context that refers to categories."""
    if context := parse_context_term(term.lower()):
        keys = [key.lstrip("0") if key.isdecimal() else key for key in context.previous]
        if keys and all(key in names for key in keys):
            return str(context._replace(previous=(), categories=tuple(names[key] for key in keys)))
    return term


def _read_header(
    lines: Sequence[tuple[int, str]], builder: LexiconBuilder
) -> dict[int, CategoryBuilder]:
    categories: dict[int, CategoryBuilder] = {}
    outline = Outline()
    for number, line in lines:
        header = _HEADER.fullmatch(line.strip())
        if header is None:
            if line.strip().isdecimal():
                raise build_line_error(
                    number, f"the id {line.strip():.20} has no name. Give it one."
                )
            outline.push_heading(line, line.strip())
            continue
        if int(header[1]) in categories:
            raise build_line_error(
                number, f"the id {header[1]} is given to two categories. Change one."
            )
        title = " ".join(_unquote_cell(header[2]).split())
        has_label = " (" in title and title.endswith(")")
        name, label = title[:-1].split(" (", 1) if has_label else (title, "")
        categories[int(header[1])] = category = builder.add_category(
            number, *outline.push_heading(line, name)
        )
        category.id, category.label = int(header[1]), label
    return categories


def _unquote_cell(cell: str) -> str:
    """Remove the quotes that a spreadsheet puts around a cell with a comma."""
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"' and ("," in cell or '""' in cell[1:-1])
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _split_entry(line: str) -> tuple[str, str]:
    """Return a line's term and its codes. A term can contain spaces and end in a number."""
    head, tab, rest = line.partition("\t")
    for gap in re.finditer(r"\s{2,}+" if tab or "  " in head else r"\s++", head[:2000]):
        if _is_code_list(head[gap.end() :]):
            return _unquote_cell(head[: gap.start()]), f"{head[gap.end() :]} {rest}".strip()
    if not tab and "  " in head:
        return _split_entry(" ".join(head.split()))
    return _unquote_cell(head.strip()), rest.strip()


def _is_code_list(code_text: str) -> bool:
    offset = 0
    while code := _CODE.match(code_text, offset):
        offset = code.end()
    return offset > 0 and not code_text[offset:].strip(" ,;")


def _read_codes(
    number: int, code_text: str, categories: dict[int, CategoryBuilder], builder: LexiconBuilder
) -> Iterator[tuple[CategoryBuilder, Condition | None]]:
    def iter_categories(ids: str | None) -> Iterator[CategoryBuilder]:
        for id_text in (ids or "").split():
            if int(id_text) in categories:
                yield categories[int(id_text)]
            elif int(id_text):  # 0 stands for no category
                builder.add_warning(number, f"the category id {id_text} is undefined, and ignored.")

    offset = 0
    while code := _CODE.match(code_text, offset):
        offset = code.end()
        after = tuple(category.path[-1] for category in iter_categories(code["after"]))
        before = (clean_term(code["before"]),) if code["before"] else ()
        is_conditional = bool(code["after"] or before)
        if code["otherwise"] and not is_conditional:
            raise build_line_error(number, f"{code[0].strip()} needs (ids) or <word> before it.")
        for ids, unless in ((code["then"], False), (code["otherwise"], True)):
            for category in iter_categories(ids):
                yield category, Condition(after, before, unless) if is_conditional else None
    if rest := code_text[offset:].strip(" \t,;"):
        raise build_line_error(
            number, f"{rest!r:.40} is not a category id. Write the term, a tab, then ids."
        )
