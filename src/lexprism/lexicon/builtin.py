"""The built-in lexicons."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lexprism.errors import LexiconError, format_install_command
from lexprism.lexicon.category import Category, CodedSample
from lexprism.lexicon.definitions import expect_mapping
from lexprism.lexicon.style import load_style
from lexprism.lexicon.value import LexiconValue

_DATA_DIRECTORY = Path(__file__).with_name("data")


@cache
def load_empath() -> LexiconValue:
    """Return Empath's 194 categories, from the data file of the `empath` package."""
    package = find_spec("empath")  # importing it would import `requests`
    if package is None or package.origin is None:
        command = format_install_command("empath==0.89")
        raise LexiconError(f"Empath's word lists are missing. Run: {command}")
    text = (Path(package.origin).parent / "data" / "categories.tsv").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.splitlines())
    return LexiconValue(
        [Category(name, dict.fromkeys(filter(None, terms), 1.0)) for name, *terms in rows],
        name="empath",
        description="Topics and emotions, by Fast, Chen and Bernstein (2016). MIT licence.",
    )


@cache
def load_psych() -> LexiconValue:
    """Return lexprism's open lexicon of psychological categories."""
    from lexprism.lexicon.yaml_parsing import parse_yaml

    content = parse_yaml((_DATA_DIRECTORY / "psych.yaml").read_text(encoding="utf-8"))
    lexicon = LexiconValue.from_dict(expect_mapping(content, "psych"))
    # Each line is a text, then its model-labelled grade from 0 to 10 on each category.
    lines = (_DATA_DIRECTORY / "psych-coded.tsv").read_text(encoding="utf-8").splitlines()
    (_, *texts), *columns = zip(*(line.split("\t") for line in lines), strict=True)
    get_code = {str(grade): grade / 10 for grade in range(11)}.__getitem__
    codes = {name: tuple(map(get_code, grades)) for name, *grades in columns}
    return replace(lexicon, coded=(CodedSample(tuple(texts), codes),))


LEXICONS: dict[str, Callable[[], LexiconValue]] = {
    "empath": load_empath,
    "psych": load_psych,
    "style": load_style,
}
