import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError, LexprismWarning, collect_warnings
from lexprism.tables import AmbiguousInputError, MemoryFile, read_table

TURNS = [("Ann Lee", "How are you?"), ("Bo Park", "The thing is: fine."), ("Ann Lee", "Good.")]


def get_turns(table):
    return table.read().select("speaker", "text").rows()


def format_turns(template, turns=TURNS):
    return "".join(template.format(name=n, text=t, i=i + 1) for i, (n, t) in enumerate(turns))


@pytest.mark.parametrize(
    ("name", "preamble", "template"),
    [
        ("zoom.vtt", "WEBVTT\n\n", "{i}\n00:00:0{i}.000 --> 00:00:09.000\n{name}: {text}\n\n"),
        (
            "teams.vtt",
            "\ufeffWEBVTT\r\n\r\nNOTE x\r\n\r\n",
            "ab/{i}-0\r\n0:0:{i}.0 --> 0:0:9.20\r\n<v {name}>{text}</v>\r\n\r\n",
        ),
        ("a.srt", "", "{i}\n00:00:0{i},000 --> 00:00:09,000\n{name}: <i>{text}</i>\n\n"),
        ("srt.txt", "", "{i}\n00:00:0{i},000 --> 00:00:09,000\n{name}: {text}\n\n"),
        ("zoom.txt", "", "[{name}] 09:00:0{i}\n{text}\n\n"),
        ("chat.txt", "", "09:00:0{i} From {name} to Everyone:\n\t{text}\n"),
        ("chat.txt", "", "09:00:0{i}\t From  {name} : {text}\n"),
        ("chat.txt", "", "2024-03-12 09:00:0{i} From {name} To Everyone:\n\t{text}\n"),
        ("chat.txt", "", "00:00:0{i}\t{name}:\t{text}\n"),
        ("otter.txt", "Meeting\n\n", "{name}  0:0{i}\n{text}\n\n"),
        ("teams.txt", "", "0:0:{i}.0 --> 0:0:9.5\n{name}\n{text}\n"),
        ("rev.txt", "", "{name} (00:0{i}):\n{text}\n\n"),
        ("a.txt", "Interview 3\nDate: 3 May\n\n", "{name}: {text} [laughs]\n"),
        ("a.txt", "", "[00:00:0{i}] {name}: {text}\n"),
        ("a.txt", "", "00:00:0{i}\n{name}: {text}\n"),
        ("a.txt", "", "{name} [00:00:0{i}]: {text}\n"),
        ("f4.txt", "", "{name}: {text} #00:00:0{i}-5#\n"),
        ("a.txt", "", "{i}. {name} : {text}\n"),
        ("a.md", "# Session\n", "**{name}:** {text}\n\n"),
        ("a.txt", "", "{name}:\n{text}\n\n"),
    ],
)
def test_layouts_give_the_same_turns(open_file, name, preamble, template):
    table = open_file(preamble + format_turns(template), name)
    assert table.columns == ["conversation", "turn", "speaker", "time", "text"]
    assert (get_turns(table), table.text_column) == (TURNS, "text")


def test_speaker_spellings_are_unified(open_file):
    content = format_turns("{name}: {text}\n") * 2 + "ANN\xa0LEE: Bye.\nbo park: Bye."
    assert {speaker for speaker, _ in get_turns(open_file(content, "a.txt"))} == {
        "Ann Lee",
        "Bo Park",
    }


def test_captions_of_one_speaker_form_a_turn(open_file):
    content = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>I was\nnot</v>\n\n"
        "00:02.000 --> 00:03.000\n<v Ann>happy &amp; well.</v>\n<v.loud Bo>Oh.</v>\n"
    )
    assert open_file(content, "a.vtt").read().rows() == [
        ("a.vtt", 1, "Ann", "00:00:01.000", "I was not happy & well."),
        ("a.vtt", 2, "Bo", "00:00:02.000", "Oh."),
    ]


def test_subtitles_without_speakers_give_one_row_per_cue(open_file):
    cues = ["{\\an8}Listen: it rains\nagain.", "[music]", "- Yes.\n- No."]
    content = "".join(f"{i}\n00:00:0{i},000 --> 00:00:09,000\n{c}\n\n" for i, c in enumerate(cues))
    expected = [(None, "Listen: it rains again."), (None, "Yes. No.")]
    assert get_turns(open_file(content, "a.srt")) == expected


def test_chat_codes_and_dependent_tiers_are_removed(open_file):
    content = (
        "@UTF8\n@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n"
        "*CHI:\t&-um I <want the> [//] wanna [: want to] eat ice+cream +... \x151500_2000\x15\n"
        "%mor:\tn|a\n\tn|b\n*MOT:  no::\n\tnot now ?\n*CHI:\txxx .\n@End\n"
    )
    assert open_file(content, "a.cha").read().select("speaker", "time", "text").rows() == [
        ("CHI", "00:00:01.500", "I want to eat ice cream."),
        ("MOT", None, "no not now?"),
        ("CHI", None, None),
    ]


@pytest.mark.parametrize(
    "prefix",
    [
        "12/03/2024, 09:15 - ",
        "3/12/24, 9:15\u202fPM - ",
        "12.03.24, 09:15 - ",
        "12/3/24 9:15 p. m. - ",
        "12-03-2024 09:15 - ",
        "2024-03-12 09:15 - ",
        "12/03/2024 à 09:15 - ",
        "12.3.2024 klo 9.15 - ",
        "2024. 3. 12. 오후 3:15 - ",
        "2024/3/12 下午3:15 - ",
        "١٢\u200f/٣\u200f/٢٠٢٤، ٩:١٥ م - ",
        "12/03/24, 9:15 in the morning - ",
        "[12/03/2024, 09:15:03] ",
        "\u200e[3/12/24, 9:15:03\u202fAM] ",
        "[12.03.24 09:15:03] ",
        "[09:15, 12/03/2024] ",
    ],
)
def test_whatsapp_date_formats_give_the_same_turns(open_file, prefix):
    messages = [
        "Messages and calls are end-to-end encrypted.",
        'Tom changed the subject to "Plan: May"',
        "Joy: note: the bus is at nine",
        "Tom: <Medien ausgeschlossen>",
        "Tom: \u200eimage omitted",
        "Tom: This message was deleted",
        "Tom: IMG-1.jpg (file attached)\nour bus",
        "\u202a+44 20 7946 0000\u202c: I missed it\nTom: so late <This message was edited>",
    ]
    table = open_file("".join(f"{prefix}{message}\n" for message in messages), "a.txt")
    assert get_turns(table) == [
        ("Joy", "note: the bus is at nine"),
        ("Tom", "our bus"),
        ("+44 20 7946 0000", "I missed it\nTom: so late"),
    ]
    assert table.reports[0].skipped[0].rows == (1, 2, 4, 5, 6)


def test_whatsapp_archive_is_read_without_its_media(open_file, build_zip):
    members = {"_chat.txt": "[12/03/2024, 09:15:03] ~\u202fJoy: Hi\n", "1.jpg": b"\xff"}
    with pytest.warns(LexprismWarning, match=r"1\.jpg"):
        assert get_turns(open_file(build_zip(members), "a.zip")) == [("Joy", "Hi")]


@pytest.mark.parametrize("layout", ["paragraphs", "table"])
def test_word_transcript_gives_turns(open_file, layout):
    turns = [("Therapist", "How are you?"), ("Client", "Tired.\nNote: I slept badly.")]
    document, data = docx.Document(), io.BytesIO()
    document.add_heading("Session 1")
    for speaker, text in turns:
        if layout == "table":
            cells = document.add_table(1, 2).rows[0].cells
            cells[0].text, cells[1].text = speaker, text
        else:
            for paragraph in f"{speaker}:\t{text}".split("\n"):
                document.add_paragraph(paragraph)
    document.save(data)
    assert get_turns(open_file(data.getvalue(), "a.docx")) == turns
    assert open_file(data.getvalue(), "a.docx", layout="document").rows == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["Date: 3 May", "Mood: low", "Entry: I slept", "Date: 4 May", "Mood: ok", "Entry: I ran"],
        ["Update: we won", *["It rained today."] * 5, "Reminder: bring tea"],
        [f"{city}: rain closes a road" for city in ("Leeds", "York", "Hull", "Bath", "Ely")],
        ["12/03/2024, 09:15 - went to the shop", "13/03/2024, 10:00 - stayed in"],
        ["We met at 10:30", "We left at 11:00"],
    ],
)
def test_colons_in_ordinary_lines_do_not_make_a_transcript(open_file, lines):
    assert open_file("\n".join(lines), "a.txt").read()["text"].to_list() == lines


def test_doubtful_transcript_needs_the_layout_option(open_file):
    content = "Ann: Hello.\nBo: Hi.\n"
    with pytest.raises(AmbiguousInputError, match="--layout turns"):
        open_file(content, "a.txt")
    assert get_turns(open_file(content, "a.txt", layout="turns")) == [
        ("Ann", "Hello."),
        ("Bo", "Hi."),
    ]


def test_each_file_is_a_conversation():
    content = format_turns("{name}: {text}\n").encode()
    files = [MemoryFile("a.txt", content), MemoryFile("b.txt", content), MemoryFile("c.txt", b"Hi")]
    with pytest.warns(LexprismWarning, match="c.txt: No turns"):
        frame = read_table(files)
    assert frame["conversation"].to_list() == ["a.txt"] * 3 + ["b.txt"] * 3 + ["c.txt"]
    assert frame["turn"].to_list() == [1, 2, 3, 1, 2, 3, 1]


SENTENCES = st.lists(st.sampled_from(["yes", "é", "5", "so,", "😊", "at 9:15", "-"]), min_size=1)


@given(
    st.lists(SENTENCES.map(lambda words: f"well {' '.join(words)}."), min_size=3, max_size=9),
    st.sampled_from(
        [
            "{name}: {text}\n",
            "[{name}] 09:00:0{i}\n{text}\n\n",
            "1/2/24, 09:0{i} - {name}: {text}\r\n",
            "{i}\n00:00:0{i},000 --> 00:00:10,000\n{name}: {text}\n\n",
        ]
    ),
)
def test_generated_dialogue_round_trips(open_file, texts, template):
    turns = [(("Zoë", "Dr. de Wit")[index % 2], text) for index, text in enumerate(texts)]
    assert get_turns(open_file(format_turns(template, turns), "a.txt")) == turns


FRAGMENTS = ["\n", "\n\n", "Ann", ": ", "00:00:01.000", " --> ", "<v ", ">", "[", "] ", "*", "\t"]
FRAGMENTS += ["1/2/24, 09:15 - ", "WEBVTT", "1 of 2 DOCUMENTS", "LENGTH: ", "Body", "@", "%", "1"]


@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join),
    st.sampled_from(["a.txt", "a.vtt", "a.srt", "a.cha", "a.md"]),
)
def test_arbitrary_text_is_read_or_raises_input_error(open_file, content, name):
    with collect_warnings():
        try:
            table = open_file(content, name)
            assert table.read().height == table.reports[0].row_count
        except InputError as error:
            assert name in str(error)
