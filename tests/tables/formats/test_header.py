import pytest

from lexprism.errors import InputError
from lexprism.tables import AmbiguousInputError, ReadOptions

BODY = "1,3,I was happy all day\n2,4,I was sad all day\n"


@pytest.mark.parametrize("text_name", ["text", "q7"])
@pytest.mark.parametrize(
    "preamble",
    [
        "Diary study\n",
        "Diary study,,\n,,\n",
        "Comments\n",
        "Site,Leeds\n\n",
        "Site,Leeds\n",
        "Exported,2024-01-31\n",
        "sep=,\n",
        "# a comment\n",
    ],
)
def test_title_above_header_is_skipped_and_reported(open_file, preamble, text_name):
    table = open_file(f"{preamble}id,mood,{text_name}\n{BODY}")
    assert (table.columns, table.rows) == (["id", "mood", text_name], 2)
    assert table.reports[0].skipped[0].reason == "above the header"


def test_notes_as_wide_as_the_table_are_skipped(open_file):
    frame = open_file("Exported,2024-01-31\n\nid,text\n1,Hello\n").read()
    assert frame.rows(named=True) == [{"id": "1", "text": "Hello"}]


@pytest.mark.parametrize(
    ("content", "columns", "row_count"),
    [
        ("id,kind,q7\n1,photo,Nice\n\n2,comment,Thanks\n", ["id", "kind", "q7"], 2),
        (",q,q\n0,a,b\n", ["column_1", "q", "q_2"], 1),
        ("id,Q1,\n1,I was happy,ok\n2,I was sad,ok\n", ["id", "Q1", "column_3"], 2),
        ("who,Q1,,\nann,Fine,x,y\nbob,Bad,z,w\n", ["who", "Q1", "column_3", "column_4"], 2),
        ("id,Q1,\n1,Fine,\n2,Bad,late\n3,Ok,late\n", ["id", "Q1", "column_3"], 3),
        ('"id"\t"Q1"\n"1"\t"a1"\t"So glad"\n"2"\t"a2"\t"So sad"\n', ["row_name", "id", "Q1"], 2),
        ('"id","text"\n"r1",5,"So glad"\n"r2",6,"So sad"\n', ["row_name", "id", "text"], 2),
        ('"x"\n"1"\t"So glad today"\n"2"\t"So sad today"\n', ["row_name", "x"], 2),
        ("id,2019,2020,notes\n1,3,4,It went well\n", ["id", "2019", "2020", "notes"], 1),
        (",0\n0,It went well today\n1,It did not go well\n", ["column_1", "0"], 2),
        ("How was your day?\nIt went well today.\nNot so well today.\n", ["How was your day?"], 2),
        ("Time,I felt this way.\n9:00,It went well today.\n", ["Time", "I felt this way."], 1),
    ],
)
def test_header_is_found(open_file, content, columns, row_count):
    table = open_file(content)
    assert (table.columns, table.rows) == (columns, row_count)


@pytest.mark.parametrize(
    "content",
    [
        '"The council met on Monday, late."\n"A crowd came to the fair."\n',
        "We swam, and then we slept.\nIt rained all day long\n",
        BODY,
        "P9;Fine\nP10;It was a long day\n",
        "ann,I slept badly again last night\nbob,We went for a long walk\n",
        "2024-01-31\tHow awful\n2024-02-01\tBetter today\n",
    ],
)
def test_headerless_file_raises_until_an_option_is_given(open_file, content):
    with pytest.raises(AmbiguousInputError, match="--no-header") as error:
        open_file(content)
    assert (error.value.option, error.value.choices) == ("header_row", ("none", "1"))
    assert ReadOptions().apply_choice("header_row", "none").no_header
    table = open_file(content, no_header=True)
    assert (table.rows, table.reports[0].header_row) == (2, None)
    assert table.read().row(0)[-1].endswith(content.split("\n")[0].strip('"')[-4:])
    assert open_file(content, header_row=1).rows == 1


def test_header_row_option_can_be_below_the_sample(open_file):
    table = open_file("a note; with a semicolon\n" * 300 + "a,b\n1,2\n", header_row=301)
    assert table.read().rows(named=True) == [{"a": "1", "b": "2"}]
    with pytest.raises(InputError, match="--header-row is 9"):
        open_file("a,b\n1,2\n", header_row=9)


@pytest.mark.parametrize(
    "content",
    [
        'ResponseId,Q1\nResponse ID,How was it?\n"{""ImportId"":""_recordId""}",'
        '"{""ImportId"":""QID1""}"\nR_1,It was fine.\n',
        "ResponseId,Q1\nResponse ID,How was it?\nR_1,It was fine.\n",
        "StartDate;Q1\nStartdatum;<b>How was it?</b>\n01.03.2024 09:00;It was fine.\n",
        "V1,Q1,\nResponseID,How was it?,\nR_1,It was fine.,\n",
        "Q1,v1\nHow was it?,ResponseID\nIt was fine.,R_1\n",
        "Q0,Q1\nHow old are you?,How was it?\n31,It was fine.\n",
        "Q0,Q1\nPlease give your age in years.,How was it?\n31,It was fine.\n",
    ],
)
def test_qualtrics_labels_become_descriptions(open_file, content):
    table = open_file(content)
    assert table.read()["Q1"].to_list() == ["It was fine."]
    assert table.descriptions["Q1"] == "How was it?"
    assert table.find_text_column("how was it?") == table.find_column("How was") == "Q1"


def test_qualtrics_export_without_label_rows_loses_no_answer(open_file):
    assert open_file("ResponseId,Q1\nR_1,Why me?\nR_2,Fine\n").rows == 2
    assert open_file("Q1,Q2\nPrefer not to say,no idea\n31,Fine\n").rows == 2


@pytest.mark.parametrize("label", ["Open-Ended Response", "Respuesta abierta"])
def test_surveymonkey_rows_are_merged_into_names(open_file, label):
    table = open_file(
        f"Respondent ID,Your commute,Which do you use?,,\n,{label},Bus,Train,Car\n"
        "101,A ride by the canal,,,Car\n102,Two slow buses,Bus,,\n"
    )
    options = [f"Which do you use? - {option}" for option in ("Bus", "Train", "Car")]
    assert (table.columns, table.rows) == (["Respondent ID", "Your commute", *options], 2)
    assert table.find_text_column() == "Your commute"
