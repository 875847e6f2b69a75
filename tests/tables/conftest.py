import io
import zipfile
from pathlib import Path

import pytest

from lexprism.tables import MemoryFile, ReadOptions, open_table


@pytest.fixture(scope="session")
def open_file():
    """Open text or bytes as a file with this name and these `ReadOptions`."""

    def open_content(content, name="notes.csv", **options):
        data = content.encode() if isinstance(content, str) else content
        return open_table(MemoryFile(name, data), ReadOptions(**options))

    return open_content


@pytest.fixture(scope="session")
def build_zip():
    def build_archive(members):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return data.getvalue()

    return build_archive


@pytest.fixture(scope="session")
def fixture_directory():
    return Path(__file__).parents[1] / "fixtures" / "texts"
