"""Writing LIWC's `.dic` format, with only plain ids after a term, as other readers require."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import count

from lexprism.lexicon.category import Category, Condition
from lexprism.lexicon.context import ContextTerm, parse_context_term
from lexprism.lexicon.value import LexiconValue
from lexprism.text.words import normalize_text


def format_dic(lexicon: LexiconValue) -> str:
    """Return the text of a `.dic` file. Conditions become context terms such as `kind (of)`."""
    ids = _assign_ids(lexicon)
    lines = ["%"]
    for depth, item in build_outline(lexicon) or [(0, category) for category in lexicon]:
        if isinstance(item, Category):
            label = f" ({' '.join(item.label.split())})" if item.label else ""
            item = f"{ids[item.name]}\t{item.name}{label}"
        lines.append("\t" * depth + item)
    lines.append("%")
    categories: dict[str, list[Category]] = defaultdict(list)
    for category in lexicon:
        for term in get_dic_terms(category):
            categories[term].append(category)
    context_ids = {normalize_text(name): str(id_) for name, id_ in ids.items()}
    for term in sorted(categories):
        for entry, names in _expand_conditions(term, categories[term], ids).items():
            context = parse_context_term(entry)
            if context and context.categories and context_ids.keys() >= {*context.categories}:
                previous = tuple(context_ids[name] for name in context.categories)
                entry = str(context._replace(previous=previous, categories=()))
            lines.append("\t".join([entry, *(str(ids[name]) for name in names)]))
    return "\n".join([*lines, ""])


def get_dic_terms(category: Category) -> list[str]:
    """Return the terms of `category` that a `.dic` file can store."""
    return [term for term, weight in category.terms.items() if weight > 0]


def can_write_conditions(category: Category, term: str, names: Collection[str]) -> bool:
    """Return whether context terms can express the conditions of `term`."""
    return all(
        all(name in names for name in rule.after)
        and all(parse_context_term(str(context)) for context in _list_contexts(term, rule))
        for rule in category.conditions.get(term, ())
    )


def _list_contexts(term: str, rule: Condition) -> list[ContextTerm]:
    contexts = [ContextTerm(term, categories=rule.after)] if rule.after else []
    return contexts + [ContextTerm(term, following=(word,)) for word in rule.before]


def _expand_conditions(
    term: str, categories: list[Category], names: Collection[str]
) -> dict[str, list[str]]:
    """Return the category names of `term` alone, and in each context of its conditions."""
    rules = {
        category.name: category.conditions.get(term, ())
        if can_write_conditions(category, term, names)
        else ()
        for category in categories
    }
    all_rules = [rule for category_rules in rules.values() for rule in category_rules]
    contexts = [context for rule in all_rules for context in _list_contexts(term, rule)]
    return {
        normalize_text(str(context)): [
            name
            for name, category_rules in rules.items()
            if not category_rules
            or any(r.holds(context.categories, "".join(context.following)) for r in category_rules)
        ]
        for context in (ContextTerm(term), *contexts)
    }


def _assign_ids(lexicon: LexiconValue) -> Mapping[str, int]:
    """Return each category's own id, or the lowest unused one if it has none or a duplicate."""
    names = {c.id: c.name for c in reversed(lexicon.categories) if c.id and 0 < c.id < 10**9}
    ids = {name: id_ for id_, name in names.items()}
    unused_ids = (id_ for id_ in count(1) if id_ not in names)
    return {name: ids.get(name) or next(unused_ids) for name in lexicon.names}


def build_outline(lexicon: LexiconValue) -> list[tuple[int, Category | str]] | None:
    """Return each header line's depth and content, or None if indentation loses a parent."""
    lines: list[tuple[int, Category | str]] = []
    path: list[str] = []
    for category in lexicon:
        parent = category.parent
        if parent in path:
            del path[path.index(parent) + 1 :]
        elif parent is None:
            path = []
        elif parent in lexicon or parent[0].isdigit() or parent == "%":
            return None
        else:
            path = [parent]
            lines.append((0, parent))
        lines.append((len(path), category))
        path.append(category.name)
    return lines
