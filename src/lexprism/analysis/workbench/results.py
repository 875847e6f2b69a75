"""The base of results that serialize to JSON and display as tables."""

import json
from dataclasses import asdict, dataclass
from typing import NamedTuple

import polars as pl

type Row = dict[str, object]

_MAX_DISPLAYED_ROWS = 200


class Section(NamedTuple):
    """A table to display, with its title and a note on how to read it."""

    title: str
    rows: list[Row]
    note: str = ""


@dataclass(frozen=True)
class TabularResult:
    """A result that can be serialized to JSON, printed, and displayed in a notebook."""

    def to_frame(self) -> pl.DataFrame:
        """Return the main table."""
        raise NotImplementedError

    def to_sections(self) -> list[Section]:
        """Return the tables to display."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, object]:
        """Return all fields as JSON values. An undefined statistic is None."""
        content: dict[str, object] = json.loads(json.dumps(asdict(self)))
        return content

    def _repr_html_(self) -> str:
        from markupsafe import Markup

        from lexprism.views.markup import add_stylesheet
        from lexprism.views.tables import render_table

        return add_stylesheet(
            *(
                render_table(rows, caption=title, most=_MAX_DISPLAYED_ROWS)
                + Markup("<p>{}</p>").format(note)
                for title, rows, note in self.to_sections()
            )
        )
