"""Users' files and data frames: reading them as they were saved, and writing results."""

from typing import TYPE_CHECKING

from lexprism.lazy import lazy_names

if TYPE_CHECKING:
    from lexprism.tables.columns import beside, find_column, find_text_column
    from lexprism.tables.reading import Table, open_table, read_table
    from lexprism.tables.sources import MemoryFile
    from lexprism.tables.writing import check_output, table_bytes, write_batches, write_table

__all__ = [
    "MemoryFile",
    "Table",
    "beside",
    "check_output",
    "find_column",
    "find_text_column",
    "open_table",
    "read_table",
    "table_bytes",
    "write_batches",
    "write_table",
]
__getattr__ = lazy_names(
    __name__,
    {
        "columns": "beside find_column find_text_column",
        "reading": "Table open_table read_table",
        "sources": "MemoryFile",
        "writing": "check_output table_bytes write_batches write_table",
    },
)
