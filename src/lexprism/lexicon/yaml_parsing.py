"""The subset of YAML that lexicon files use."""

import yaml

from lexprism.errors import LexiconError
from lexprism.lexicon.definitions import MAX_DEPTH, LocatedMapping


def parse_yaml(text: str) -> object:
    """Parse only maps, lists and strings: no objects, aliases or implicit types.

    >>> parse_yaml("answers: [no, null, 007]")
    {'answers': ['no', 'null', '007']}
    """
    documents: list[object] = []
    stack: list[list[object] | LocatedMapping] = [documents]
    key: str | None = None
    try:
        for event in yaml.parse(text, Loader=yaml.CBaseLoader):
            value: str | list[object] | LocatedMapping
            if isinstance(event, yaml.ScalarEvent):
                value = event.value
            elif isinstance(event, yaml.CollectionStartEvent):
                value = [] if isinstance(event, yaml.SequenceStartEvent) else LocatedMapping()
            elif isinstance(event, yaml.AliasEvent):
                raise _build_event_error(event, "a term that starts with * needs quotes")
            else:
                if isinstance(event, yaml.CollectionEndEvent):
                    stack.pop()
                continue
            if event.tag or event.anchor:
                raise _build_event_error(event, "a term that starts with ! or & needs quotes")
            container = stack[-1]
            if isinstance(container, list):
                container.append(value)
            elif key is not None:
                container[key], key = value, None
            elif not isinstance(value, str) or value in container:
                message = f"the name {value!r:.60} occurs twice, or is not plain text"
                raise _build_event_error(event, message)
            else:
                key, container.lines[value] = value, _get_line(event)
            if not isinstance(value, str):
                stack.append(value)
                if len(stack) > MAX_DEPTH:
                    raise _build_event_error(event, f"the nesting is more than {MAX_DEPTH} deep")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise LexiconError(
            f"Line {line}: this is not YAML ({error.problem}). "
            "Indent with spaces, and put quotes around terms that contain punctuation."
        ) from None
    except yaml.YAMLError as error:
        raise LexiconError(f"This is not YAML ({str(error).splitlines()[0]}).") from None
    documents = [document for document in documents if document != ""]
    return documents[0] if len(documents) == 1 else documents


def _build_event_error(event: yaml.Event, message: str) -> LexiconError:
    return LexiconError(f"Line {_get_line(event)}: {message}.")


def _get_line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
