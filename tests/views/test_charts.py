import io
import re
import struct
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from lexprism.views.bars import render_bars
from lexprism.views.charts import LOWERS, RAISES, UNSURE, draw_forest, draw_heat_map, draw_histogram
from lexprism.views.drawing import Scale
from lexprism.views.figure_files import has_fonts


def find_elements(chart, tag):
    return ElementTree.fromstring(chart.svg()).findall(f".//{{*}}{tag}")


def build_forest(name):
    return draw_forest([{"name": name, "estimate": 0.4, "low": 0.1, "high": 0.7}], axis=name)


def test_forest_positions_and_colors_each_estimate():
    names = ["<b>up</b>", "constructor", "$x^2$"]
    rows = [
        {"name": name, "estimate": value, "low": value - 1, "high": value + 1, "clear": value != 0}
        for name, value in zip(names, (4, 0, -2), strict=True)
    ]
    chart = draw_forest(rows, axis="d")
    markers = find_elements(chart, "circle")
    x, y = ([float(marker.get(key)) for marker in markers] for key in ("cx", "cy"))
    assert x[0] - x[1] == pytest.approx(2 * (x[1] - x[2]), rel=1e-3)
    assert y == sorted(y)
    assert [marker.get("stroke") for marker in markers] == [RAISES, UNSURE, LOWERS]
    labels = {text.text: float(text.get("x")) for text in find_elements(chart, "text")}
    assert set(names) <= set(labels)
    assert labels["4"] == x[0]


def test_histogram_bar_heights_are_proportional_to_counts():
    bars = find_elements(draw_histogram([-1, 0, 1], [2, 6], axis="Score", reference=0), "rect")
    short, tall = (float(bar.get("height")) for bar in bars)
    assert tall == pytest.approx(3 * short, rel=1e-3)


def test_heat_map_shows_the_lower_triangle():
    chart = draw_heat_map(list("abc"), [[1, 0.5, -0.25], [0.5, 1, None], [-0.25, None, 1]])
    texts = [text.text for text in find_elements(chart, "text")]
    assert [text for text in texts if re.fullmatch(r"−?\.\d+|–", text)] == [".50", "−.25", "–"]
    assert [cell.get("fill") for cell in find_elements(chart, "rect")[:2]] == [RAISES, LOWERS]


@given(st.text(st.characters(), max_size=300))
def test_any_label_gives_well_formed_svg(name):
    assert len(find_elements(build_forest(name), "circle")) == 1


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.integers(3, 12))
def test_ticks_are_in_range_with_distinct_labels(low, width, max_count):
    ticks = Scale(low, low + width, 0, 100).list_ticks(max_count)
    assert 1 <= len({label for _, label in ticks}) == len(ticks) <= max_count + 1
    assert all(low - 1e-6 <= value <= low + width + 1e-6 for value, _ in ticks)


def test_png_has_300_dpi_and_pdf_has_real_text():
    if not has_fonts():
        pytest.skip("no fonts are installed")
    chart = build_forest("joy\x1b & fear")
    width, _ = struct.unpack(">II", chart.to_bytes("figure.png")[16:24])
    assert width == pytest.approx(chart.width / 96 * 300, abs=3)
    (page,) = PdfReader(io.BytesIO(chart.to_bytes("figure.PDF"))).pages
    assert "& fear" in page.extract_text()


def test_bars_start_from_a_shared_zero():
    matches = re.findall(r"margin-left:([\d.]+)%;width:([\d.]+)%", render_bars({"a": 3, "b": -1}))
    assert matches == [("25.0", "75.0"), ("0.0", "25.0")]
