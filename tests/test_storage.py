import json
import multiprocessing
import subprocess
import sys
import time

import numpy as np
import pytest

from lexprism.errors import LexprismWarning, StorageError
from lexprism.storage import (
    load_cached,
    load_cached_arrays,
    load_directory,
    save_directory,
    write_atomically,
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def save_thing(directory, value, extra=None):
    with save_directory(
        directory, "thing", 1, {"value": value}, {"a": np.arange(6).reshape(2, 3).T}
    ) as temporary_path:
        if extra:
            (temporary_path / extra).write_text("ours")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(tmp_path / "out") as temporary_path:
        temporary_path.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out").touch(0o600)
    with write_atomically(tmp_path / "out") as temporary_path:
        temporary_path.write_text("new")
    assert (tmp_path / "out").stat().st_mode & 0o077 == 0


def test_a_path_through_a_file_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with (
        pytest.raises(StorageError, match="Can't write"),
        write_atomically(tmp_path / "file" / "out"),
    ):
        pass


def test_saving_again_replaces_saved_files_and_keeps_user_files(tmp_path):
    save_thing(tmp_path / "saved", 1, extra="stale.txt")
    (tmp_path / "saved" / "notes.txt").write_text("mine")
    save_thing(tmp_path / "saved", 2)
    settings, arrays = load_directory(tmp_path / "saved", "thing", 1)
    assert settings["value"] == 2
    assert arrays["a"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert (tmp_path / "saved" / "notes.txt").read_text() == "mine"
    assert not (tmp_path / "saved" / "stale.txt").exists()


def test_an_unrelated_directory_is_not_replaced(tmp_path):
    (tmp_path / "thesis.docx").touch()
    with pytest.raises(StorageError, match="not a saved thing"):
        save_thing(tmp_path, 1)


def test_newer_and_damaged_saves_are_refused(tmp_path):
    save_thing(tmp_path / "saved", 1)
    (tmp_path / "saved" / "thing.safetensors").write_bytes(b"junk")
    with pytest.raises(StorageError, match="damaged"):
        load_directory(tmp_path / "saved", "thing", 1)
    (tmp_path / "saved" / "thing.json").write_text(json.dumps({"format": 2, "files": []}))
    with pytest.raises(StorageError, match="newer lexprism"):
        load_directory(tmp_path / "saved", "thing", 1)


@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: data[:-40] + b"\xff" * 40])
def test_a_damaged_entry_is_rebuilt(cache, damage):
    def build():
        return {"a": np.arange(100.0)}

    load_cached_arrays("kind", "key", build)
    entry = cache / "kind" / "key.safetensors"
    entry.write_bytes(damage(entry.read_bytes()))
    with pytest.warns(LexprismWarning, match="damaged"):
        assert load_cached_arrays("kind", "key", build)["a"].tolist() == list(range(100))


def test_a_cache_that_cannot_be_written_names_the_setting(cache):
    cache.touch()
    with pytest.raises(StorageError, match="LEXPRISM_CACHE"):
        load_cached_arrays("kind", "key", dict)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_processes_that_start_together_build_once(tmp_path):
    def write(path):
        with (tmp_path / "builds").open("a") as log:
            log.write("x")
        time.sleep(0.2)
        path.write_text("whole")

    def use():
        assert load_cached("kind", "key", write, lambda path: path.read_text()) == "whole"

    processes = [multiprocessing.get_context("fork").Process(target=use) for _ in range(3)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    assert (tmp_path / "builds").read_text() == "x"


@pytest.mark.parametrize(("source_mode", "denied_bits"), [(0o600, 0o077), (0o640, 0o007)])
def test_output_is_no_more_readable_than_its_sources(tmp_path, source_mode, denied_bits):
    (tmp_path / "input").touch(source_mode)
    with write_atomically(tmp_path / "output", [tmp_path / "input"]) as temporary_path:
        temporary_path.write_text("scores")
    assert (tmp_path / "output").stat().st_mode & denied_bits == 0


def test_a_killed_write_is_private_and_is_removed_by_the_next(tmp_path):
    code = (
        "import os, sys; from lexprism.storage import write_atomically\n"
        "with write_atomically(sys.argv[1]) as path: path.write_text('texts'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "output"])
    (leftover,) = tmp_path.iterdir()
    assert leftover.stat().st_mode & 0o077 == 0
    with write_atomically(tmp_path / "output") as temporary_path:
        temporary_path.write_text("scores")
    assert [path.name for path in tmp_path.iterdir()] == ["output"]


def test_a_concurrent_write_to_the_same_path_is_not_removed(tmp_path):
    with write_atomically(tmp_path / "output") as outer_path:
        outer_path.write_text("outer")
        with write_atomically(tmp_path / "output") as inner_path:
            inner_path.write_text("inner")
    assert (tmp_path / "output").read_text() == "outer"


@pytest.mark.parametrize("name", ["thing.safetensors", "extra.bin", "thing.json"])
def test_a_modified_file_fails_its_checksum(tmp_path, name):
    save_thing(tmp_path / "saved", 12345, extra="extra.bin")
    path = tmp_path / "saved" / name
    content = path.read_bytes()
    modified = content.replace(b"12345", b"12346") if name == "thing.json" else content[:-1] + b"x"
    path.write_bytes(modified)
    with pytest.raises(StorageError, match=f"{name} does not match its checksum"):
        load_directory(tmp_path / "saved", "thing", 1)
