import numpy as np

from lexprism.views.tables import render_table


def test_cells_headings_and_caption_are_escaped():
    html = render_table([{"<i>": "<b>", "terms": ["<u>"]}], caption="<s>")
    assert not any(tag in html for tag in ("<i>", "<b>", "<u>", "<s>"))
    assert html.striptags() == "<s> <i> terms <b> <u>"


def test_numbers_are_rounded_and_the_rest_of_the_rows_are_counted():
    rows = [{"r": np.float32(-0.126), "n": np.int64(1200), "p": float("nan"), "ok": True}] * 3
    assert render_table(rows, most=1).striptags() == "r n p ok −0.13 1,200 – yes And 2 more."
