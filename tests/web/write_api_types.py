"""TypeScript declarations of the API's models, against which `tsc` checks the front end."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel, Field

from lexprism.web.app import create_api

_PRIMITIVE_TYPES = {
    "string": "string",
    "integer": "number",
    "number": "number",
    "boolean": "boolean",
    "null": "null",
}


class _Schema(BaseModel):
    """The subset of JSON Schema that FastAPI emits for the routes."""

    type: str | None = None
    reference: str | None = Field(None, alias="$ref")
    any_of: list[_Schema] = Field([], alias="anyOf")
    enum: list[str | int] = []
    items: _Schema | None = None
    prefix_items: list[_Schema] = Field([], alias="prefixItems")
    properties: dict[str, _Schema] = {}
    additional_properties: _Schema | bool = Field(False, alias="additionalProperties")


def build_declarations() -> str:
    """Return the global namespace `Api`, with a type for each model."""
    schemas = create_api().openapi()["components"]["schemas"]
    lines = [
        f"  type {_format_name(name)} = {_format_type(_Schema.model_validate(schema))};"
        for name, schema in schemas.items()
        if not name.endswith("-Input")
    ]
    return "\n".join(["declare namespace Api {", *lines, "}", ""])


def _format_name(reference: str) -> str:
    return reference.rpartition("/")[2].partition("-")[0].replace("_object_", "")


def _format_type(schema: _Schema) -> str:
    if schema.reference:
        return _format_name(schema.reference)
    if schema.any_of or schema.enum:
        return " | ".join([*map(_format_type, schema.any_of), *map(json.dumps, schema.enum)])
    if schema.prefix_items:
        return f"[{', '.join(map(_format_type, schema.prefix_items))}]"
    if schema.items:
        return f"Array<{_format_type(schema.items)}>"
    if schema.properties:
        fields = (f"{name}: {_format_type(value)}" for name, value in schema.properties.items())
        return f"{{ {'; '.join(fields)} }}"
    if isinstance(schema.additional_properties, _Schema):
        return f"Record<string, {_format_type(schema.additional_properties)}>"
    return _PRIMITIVE_TYPES.get(schema.type or "", "any")


if __name__ == "__main__":
    output_path = Path(sys.argv[1])
    output_path.parent.mkdir(exist_ok=True)
    output_path.write_text(build_declarations(), encoding="utf-8")
