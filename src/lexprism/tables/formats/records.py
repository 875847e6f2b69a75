"""JSON and JSON Lines. Nested objects become columns with dotted names."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import polars as pl

from lexprism.errors import InputError
from lexprism.tables.columns import deduplicate_names
from lexprism.tables.decoding import decode_with_codec
from lexprism.tables.formats.batching import MAX_FRAME_CHARACTERS, MAX_FRAME_ROWS
from lexprism.tables.frames import replace_surrogates
from lexprism.tables.limits import MAX_JSON_FIELDS, MAX_NESTING_DEPTH
from lexprism.tables.report import ReadLog
from lexprism.tables.sources import Source
from lexprism.tables.table import Part

type Json = bool | int | float | str | list[Json] | dict[str, Json] | None
type JsonObject = dict[str, Json]
type FieldPath = tuple[str, ...]

# NaN is not JSON, but Python writes it for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None, strict=False)
_SAMPLE_BYTES = 1 << 22
_MAX_FLATTENED_DEPTH = 5
_MAX_FLATTENED_KEYS = 100  # an object with more keys maps ids to values, and is one JSON cell
_FULL_TEXT_PATH = ("extended_tweet", "full_text")


def read_json(source: Source) -> Part:
    """Stream a record per line, or read a list of records or texts, or an object that has one."""
    encoding = source.detect_encoding()
    log = ReadLog(source.name, "JSON Lines", encoding)

    def iter_lines() -> Iterator[Json]:
        with source.open_lines(encoding) as lines:
            for line_number, line in enumerate(lines, 1):
                if not line.isspace():
                    yield _parse_json(line, source.name, line_number)

    start = source.read(_SAMPLE_BYTES).decode(encoding, "ignore").lstrip("\ufeff \t\r\n")
    has_suffix = source.suffix in (".jsonl", ".ndjson") and not re.match(r"\[|\{\s*[\r\n]", start)
    if has_suffix or re.match(r"\{[^\r\n]*\}[ \t]*[\r\n]\s*\{", start):
        return _build_part(iter_lines, log)
    log.format = "JSON"
    text = decode_with_codec(source.read(), encoding, source.name)
    records = _find_records(_parse_json(text, source.name), log)
    return _build_part(lambda: records, log)


def _parse_json(text: str, source_name: str, line_number: int | None = None) -> Json:
    try:
        value: Json = _DECODER.decode(text)
    except RecursionError:
        raise _build_depth_error(source_name) from None
    except ValueError as error:
        line_number = line_number or getattr(error, "lineno", 1)
        reason = getattr(error, "msg", error)
        raise InputError(f"{source_name}, line {line_number}: invalid JSON ({reason}).") from error
    return value


def _build_depth_error(source_name: str) -> InputError:
    return InputError(f"{source_name} nests deeper than {MAX_NESTING_DEPTH} levels, the limit.")


def _find_records(value: Json, log: ReadLog, depth: int = 0) -> list[Json]:
    if not isinstance(value, dict) or not value:
        return value if isinstance(value, list) else [value]
    lists = {key: item for key, item in value.items() if isinstance(item, list)}
    objects = {key: item for key, item in value.items() if isinstance(item, dict)}
    rows = [row for row in lists.get("data", ()) if isinstance(row, list)]
    if "columns" in lists and rows:  # pandas, orient="split"
        return [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in rows]
    tables = [key for key, items in lists.items() if items and isinstance(items[0], dict)]
    tables = ["messages"] if "messages" in tables else tables  # Messenger also lists participants
    if tables and "text" not in value and (len(tables) == 1 or len(lists) < len(value)):
        key = max(tables, key=lambda key: len(lists[key]))
        log.add_note(f"The records are those under {key!r}.")
        return lists[key]
    if len(lists) == len(value) and not tables and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if tables and len(lists) == len(value) and "text" not in value:  # such as "train" and "test"
        return [_add_key(key, item) for key, items in lists.items() for item in items]
    if len(objects) == 1 and "text" not in value and depth < _MAX_FLATTENED_DEPTH:
        (wrapped,) = objects.values()  # an API's envelope, such as {"data": {"children": [...]}}
        if any(isinstance(v, list) and v and isinstance(v[0], dict) for v in wrapped.values()):
            return _find_records(wrapped, log, depth + 1)
    if len(objects) == len(value):
        keys = dict.fromkeys(key for item in objects.values() for key in item)
        if len(objects) <= MAX_JSON_FIELDS and all(map(str.isdigit, keys)):  # pandas' default
            return [{name: cells.get(key) for name, cells in objects.items()} for key in keys]
        return [_add_key(key, item) for key, item in objects.items()]
    return [value]


def _add_key(key: str, record: Json) -> JsonObject:
    return {"key": key, **record} if isinstance(record, dict) else {"key": key, "text": record}


@dataclass
class _Field:
    """The types that a field has in any record, and the fields of its objects."""

    types: set[type] = field(default_factory=set)
    children: defaultdict[str, _Field] = field(default_factory=lambda: defaultdict(_Field))

    def add_object(self, record: JsonObject, depth: int = 0) -> None:
        for key, value in record.items():
            child = self.children[key]
            child.types.add(str if type(value) is int and abs(value) >= 2**63 else type(value))
            is_flattened = (
                depth < _MAX_FLATTENED_DEPTH and len(child.children) <= _MAX_FLATTENED_KEYS
            )
            if isinstance(value, dict) and is_flattened:
                child.add_object(value, depth + 1)

    def iter_columns(self, path: FieldPath = ()) -> Iterator[tuple[FieldPath, pl.DataType]]:
        for key, child in self.children.items():
            types = child.types - {type(None)}
            if dict in types and 0 < len(child.children) <= _MAX_FLATTENED_KEYS:
                yield from child.iter_columns((*path, key))
                if types == {dict}:
                    continue
            yield (*path, key), _select_dtype(types)


def _select_dtype(types: set[type]) -> pl.DataType:
    if types == {bool}:
        return pl.Boolean()
    if types == {int}:
        return pl.Int64()
    return pl.Float64() if types in ({float}, {int, float}) else pl.String()


def _build_part(read_values: Callable[[], Iterable[Json]], log: ReadLog) -> Part:
    def iter_records() -> Iterator[JsonObject]:
        return (value if isinstance(value, dict) else {"text": value} for value in read_values())

    root, truncated_count = _Field(), 0
    for record in iter_records():
        root.add_object(record)
        truncated_count += record.get("truncated") is True
        if len(root.children) > MAX_JSON_FIELDS:
            break
    dtypes = dict(root.iter_columns()) or {("text",): pl.String()}
    if len(dtypes) > MAX_JSON_FIELDS:
        raise InputError(
            f"{log.name} has more than {MAX_JSON_FIELDS:,} distinct fields, which is the limit. "
            "Use the same keys in all records."
        )
    names = deduplicate_names([replace_surrogates(".".join(path)) for path in dtypes])
    schema = pl.Schema(zip(names, dtypes.values(), strict=True))
    text_column = _report_truncated_texts(truncated_count, dtypes, log)

    def build_frame(records: list[JsonObject]) -> pl.DataFrame:
        values_by_path: dict[FieldPath, list[Json]] = {(): list(records)}

        def get_values(path: FieldPath) -> list[Json]:
            if path not in values_by_path:
                key, parents = path[-1], get_values(path[:-1])
                values_by_path[path] = [
                    p.get(key) if isinstance(p, dict) else None for p in parents
                ]
            return values_by_path[path]

        if text_column:  # a short tweet has no extended form
            pairs = zip(get_values(_FULL_TEXT_PATH), get_values(("text",)), strict=True)
            values_by_path[_FULL_TEXT_PATH] = [full_text or text for full_text, text in pairs]
        columns = [
            [_format_value(v, log.name) for v in get_values(p)]
            if dtype == pl.String
            else get_values(p)
            for p, dtype in dtypes.items()
        ]
        return pl.DataFrame(columns, schema, orient="col")

    def iter_frames() -> Iterator[pl.DataFrame]:
        records, character_count = [], 0
        for record in iter_records():
            records.append(record)
            character_count += _estimate_size(record) + len(dtypes)
            if len(records) == MAX_FRAME_ROWS or character_count > MAX_FRAME_CHARACTERS:
                yield build_frame(records)
                records, character_count = [], 0
        if records:
            yield build_frame(records)

    return Part(log.name, schema, iter_frames, (log,), text_column=text_column)


def _report_truncated_texts(
    truncated_count: int, dtypes: dict[FieldPath, pl.DataType], log: ReadLog
) -> str | None:
    """Warn of truncated tweets, and return the column with their full text if there is one."""
    if not truncated_count or ("text",) not in dtypes:
        return None
    column = ".".join(_FULL_TEXT_PATH) if _FULL_TEXT_PATH in dtypes else None
    remedy = f" The default text column is {column}, which has each full text." if column else ""
    log.add_warning(f"Records whose 'text' is truncated: {truncated_count:,}.{remedy}")
    return column


def _estimate_size(record: JsonObject, depth: int = 0) -> int:
    size = 0
    for value in record.values():
        if type(value) is str:
            size += len(value)
        elif type(value) is list:
            size += 100 * len(value)
        elif type(value) is dict and depth < _MAX_FLATTENED_DEPTH:
            size += _estimate_size(value, depth + 1)
    return size


def _format_value(value: Json, source_name: str) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return replace_surrogates(value)
    level: list[Json] = [value]
    for _ in range(MAX_NESTING_DEPTH):
        containers = [
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        ]
        if not (level := [child for container in containers for child in container]):
            return replace_surrogates(json.dumps(value, ensure_ascii=False))
    raise _build_depth_error(source_name)
