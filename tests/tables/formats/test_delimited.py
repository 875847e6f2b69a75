import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError, LexprismWarning, collect_warnings
from lexprism.tables import sources
from lexprism.tables.limits import MAX_CHARACTERS, MAX_COLUMNS

HEADER = ["id", "mood", "q7"]
ROWS = [
    ("007", "3,5", 'She said "café"; I left, laughing.'),
    ("12345678901234567890", "NA", "None"),
    ("9", None, "Two\nlines"),
]


def format_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "content",
    [
        format_csv(),
        format_csv(delimiter=";"),
        format_csv(delimiter="\t") + "\n\n",
        format_csv(delimiter="\t").encode("utf-16"),
        format_csv(delimiter="\t").encode("utf-16-le"),
        format_csv(delimiter="|", lineterminator="\n"),
        format_csv(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        format_csv(quoting=csv.QUOTE_ALL, lineterminator="\r"),
        format_csv().encode("cp1252"),
        format_csv().rstrip(),
        format_csv([[], HEADER, [], ROWS[0], ["", "", ""], *ROWS[1:], [" "], []]),
        format_csv([[*row, "", ""] for row in (HEADER, *ROWS)]),
        gzip.compress(format_csv().encode()),
    ],
    ids=lambda content: repr(content[:14]),
)
@pytest.mark.parametrize("name", ["notes.csv", "NOTES.TSV", "notes.txt", "standard input"])
def test_dialects_and_encodings_give_the_same_table(open_file, content, name):
    frame = open_file(content, name).read()
    assert (frame.columns, frame.rows()) == (HEADER, ROWS)


def test_report_states_encoding_separator_header_and_skipped_rows(open_file):
    content = "Study\nid;text\n1;я был счастлив в этот день\n;\n2;да\n".encode("cp1251")
    (report,) = open_file(content).reports
    assert (report.encoding, report.separator, report.header_row) == ("cp1251", ";", 2)
    assert report.row_count == 2
    assert list(map(str, report.skipped)) == ["1 above the header (row 1)", "1 empty"]


def test_markdown_fence_is_not_a_row(open_file):
    assert open_file(f"```csv\n{format_csv()}```\n").read().rows() == ROWS


def test_separator_option_overrides_inference(open_file):
    assert open_file("a:b\n1:x, y\n", separator=":").read().rows() == [("1", "x, y")]


def test_space_after_separator_is_dropped_only_if_the_header_has_it(open_file):
    assert open_file(format_csv(quoting=csv.QUOTE_ALL).replace('","', '", "')).read().rows() == ROWS
    assert open_file("id,text\n1, indented").read().rows() == [("1", " indented")]


@pytest.mark.parametrize("header", ["text", "Answer", "q7"])
def test_single_column_keeps_unquoted_commas_and_blank_rows(open_file, header):
    texts = ["Well, yes", None, "No, never; not once", "Hello,", "Fine"]
    content = "\n".join([header, *(text or "" for text in texts)]) + "\n\n"
    assert open_file(content).read()[header].to_list() == texts


def test_blank_lines_do_not_disable_quoting(open_file):
    assert open_file('id\ttext\n\n1\t"A ""b"""\n\n', "a.tsv").read().rows() == [("1", 'A "b"')]


@pytest.mark.parametrize("texts", [['"Yes," she said', 'a 5" nail'], ['"It began', 'and ended"']])
def test_unescaped_quotes_in_tsv_are_literal(open_file, texts):
    content = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert open_file(content, "notes.tsv").read()["text"].to_list() == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,Fine\n2,Well, no\n", "line 3: 3 cells, but the header has 2"),
        ("id,text\n1,Well, yes\n2,Well, no\n", "line 2: 3 cells"),
        ('id,text\n1,Fine\n2,"Never closed\n3,Next\n4,Too\n', "line 3: a cell opens"),
        ('text\nFine\n"Never closed\nNext\n', "line 3: a cell opens"),
        ("", "is empty"),
        (gzip.compress(format_csv().encode(), mtime=0)[:-12], "Cannot read"),
        (bytes(range(8)) * 50, "binary"),
        (",".join(["c"] * (MAX_COLUMNS + 1)), "20,001 columns"),
    ],
    ids=range(8),
)
def test_malformed_file_raises_with_its_cause(open_file, content, message):
    with pytest.raises(InputError, match=message):
        open_file(content).read()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,"Never again\n2,I was happy\n3,my screen is 15"\n4,ok\n', "line 2 contains"),
        ('who;text;n\nann;ok;1\nbob;"No;2\ncy;fine;3\ndee;a 15";4\n', "line 3 contains"),
        ("id,text,notes\n1,sad,\n2,I was happy, then sad\n", "line 3, an unquoted ','"),
        ("id,text,a,b\n1,Well, I left,3\n2,sad,4,\n", "line 2, an unquoted ','"),
    ],
)
def test_probable_quoting_fault_warns_once_with_its_line(open_file, content, message):
    table = open_file(content)
    with pytest.warns(LexprismWarning, match=message) as warnings:
        table.read()
        table.read()
    assert len(warnings) == 1
    assert message in table.reports[0].notes[0]


@pytest.mark.filterwarnings("error")
def test_multi_line_prose_does_not_warn(open_file):
    text = "Dear Ann,\nWell, it cost 1,000 euros, or so.\nYours, Bo"
    assert open_file(format_csv([("id", "text"), (1, text)])).read()["text"].item() == text


@pytest.mark.filterwarnings("error")
def test_leading_space_in_a_full_table_does_not_warn(open_file):
    assert open_file("title,text,topic\nOil is up, LONDON - Prices rose,business\n").rows == 1


def test_cell_over_the_limit_raises(open_file):
    with pytest.raises(InputError, match=r"line 2 has a text of more than 20,000,000"):
        open_file("id,text\n1," + "a" * (MAX_CHARACTERS + 1)).read()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_non_ascii_character_can_be_late(open_file, encoding):
    content = "text\n" + ("plain words " * 100 + "\n") * 1000 + "The café was closed.\n"
    assert open_file(content.encode(encoding)).read()["text"][-1] == "The café was closed."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
@pytest.mark.parametrize("offset", range(3))
def test_encoding_sample_can_end_inside_a_character(open_file, encoding, offset):
    texts = ["a" * offset + "今日は楽しい" * 50] * 600
    assert open_file("\n".join(["text", *texts]).encode(encoding)).read()["text"].to_list() == texts


@pytest.mark.parametrize(
    "lines",
    [
        ["Well, I left.", "No, you stayed."],
        ["One line, with a comma."],
        ['"Yes," she said.', None, "1,000 people came"],
    ],
)
def test_text_file_has_one_text_per_line(open_file, lines):
    frame = open_file("\r\n".join(line or "" for line in lines), "notes.txt").read()
    assert frame.to_dict(as_series=False) == {"text": lines}


@given(
    st.lists(st.text(st.sampled_from('ab é,;|\t"\n\r😊'), min_size=1), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_csv_module_output_round_trips(open_file, texts, separator):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    with collect_warnings():
        frame = open_file(format_csv([("id", "text"), *rows], delimiter=separator)).read()
    assert frame.rows() == rows


@given(st.text("ab\r\n"), st.integers(1, 5))
def test_lines_do_not_depend_on_block_size(text, block_size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "_BLOCK_SIZE", block_size)
        with sources.Source("a.txt", text.encode()).open_lines("utf-8") as lines:
            assert list(lines) == text.splitlines(keepends=True)
