import errno
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from filelock import FileLock, Timeout

from lexprism.errors import LexprismWarning, StorageError
from lexprism.jobs import checkpoints, score_file
from lexprism.scoring.batches import ScorerSet
from lexprism.tables import read_table

pytestmark = pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")

KILLED_RUN = """
import os, signal, sys
from lexprism import Scorer
from lexprism.jobs import score_file
from lexprism.scoring.batches import ScorerSet
real, calls = ScorerSet.score_texts, []
def kill_after_batches(*arguments, **options):
    calls.append(1)
    if len(calls) == 4:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, **options)
ScorerSet.score_texts = kill_after_batches
scorer = Scorer({"drinks": ["tea", "coffee"], "pets": ["dog", "cat"]}, method="count")
score_file(*sys.argv[1:], scorer, batch_size=10)
"""


@pytest.fixture
def run(posts, counter, monkeypatch):
    """Score the posts in six batches, and say how many of those had to be scored."""
    calls, real = [], ScorerSet.score_texts
    monkeypatch.setattr(ScorerSet, "score_texts", lambda *a, **k: calls.append(1) or real(*a, **k))

    def score(name="out.csv", scorer=counter):
        calls.clear()
        score_file(posts, posts.with_name(name), scorer, batch_size=10)
        return len(calls)

    return score


@pytest.fixture
def interrupt(run, after_batches):
    def stop(name="out.csv"):
        ctrl_c = after_batches(3, lambda: signal.raise_signal(signal.SIGINT))
        with ctrl_c, pytest.raises(KeyboardInterrupt):
            run(name)

    return stop


def assert_equals_uninterrupted_run(run, directory, name="out.csv", **options):
    run(f"whole.{name}", **options)
    assert read_table(directory / name).equals(read_table(directory / f"whole.{name}"))
    assert {path.name for path in directory.iterdir()} == {"posts.csv", name, f"whole.{name}"}


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_a_run_resumes_after_ctrl_c(run, interrupt, tmp_path, name):
    interrupt(name)
    assert not (tmp_path / name).exists()
    assert not any(b"number" in path.read_bytes() for path in tmp_path.glob("*.resume/*/*"))
    with pytest.warns(LexprismWarning, match="Resuming"):
        assert run(name) == 3
    assert_equals_uninterrupted_run(run, tmp_path, name)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_run_resumes_after_kill_9(run, posts, tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, posts, tmp_path / "out.csv"])
    assert killed.returncode == -signal.SIGKILL
    assert not (tmp_path / "out.csv").exists()
    assert run() == 3
    assert_equals_uninterrupted_run(run, tmp_path)


def test_a_run_resumes_after_a_full_disk(run, tmp_path, monkeypatch):
    def write_until_disk_full(path, data, real=Path.write_bytes):
        if len(list(tmp_path.glob("*/batches/*"))) == 2:
            real(path, data[:50])
            raise OSError(errno.ENOSPC, "No space left on device")
        real(path, data)

    with (
        monkeypatch.context() as disk,
        pytest.raises(StorageError, match=r"out.csv: No space left.*to resume"),
    ):
        disk.setattr(Path, "write_bytes", write_until_disk_full)
        run()
    assert run() == 4
    assert_equals_uninterrupted_run(run, tmp_path)


def test_changed_rows_are_rescored(run, interrupt, posts, tmp_path):
    interrupt()
    posts.write_text(posts.read_text().replace("number 5\n", "coffee\n").replace("011,", "x,"))
    with pytest.warns(LexprismWarning, match="input has changed"):
        assert run() == 4
    assert_equals_uninterrupted_run(run, tmp_path)


def test_changed_settings_restart_the_run(run, interrupt, counter, tmp_path):
    interrupt()
    other = counter.replace(lexicon={"drinks": ["number"], "pets": ["dog", "cat"]})
    with pytest.warns(LexprismWarning, match="settings differ"):
        assert run(scorer=other) == 6
    assert_equals_uninterrupted_run(run, tmp_path, scorer=other)


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-9] + b"\1" * 9])
def test_a_damaged_checkpoint_is_scored_again(run, interrupt, tmp_path, damage):
    interrupt()
    path = next(tmp_path.glob("out.csv.resume/batches/*"))
    path.write_bytes(damage(path.read_bytes()))
    assert run() == 4
    assert_equals_uninterrupted_run(run, tmp_path)


def test_two_runs_never_share_an_output(run, posts, counter, after_batches, tmp_path):
    def second_run():
        with pytest.raises(StorageError, match="Another run"):
            score_file(posts, tmp_path / "out.csv", counter)

    with after_batches(2, second_run):
        run()
    assert_equals_uninterrupted_run(run, tmp_path)


def test_unrelated_directory_of_the_same_name_is_preserved(run, tmp_path):
    (tmp_path / "out.csv.resume").mkdir()
    (own := tmp_path / "out.csv.resume" / "cv.txt").write_text("mine")
    with pytest.raises(StorageError, match="not a resume directory"):
        run()
    assert own.read_text() == "mine"


def test_checkpoints_of_format_1_open(tmp_path):
    saved = Path(__file__).parents[1] / "fixtures" / "scores-1.csv.resume"
    shutil.copytree(saved, tmp_path / saved.name)
    with checkpoints.open_checkpoints(tmp_path / "scores-1.csv", "settings", "texts") as store:
        assert store.load("0-0-texts").to_frame(["joy"]).rows() == [(3, 1.5)]


def test_resume_directory_is_removed_after_its_lock_is_released(run, tmp_path, monkeypatch):
    def remove_as_on_windows(path, real=shutil.rmtree, **options):
        with suppress(Timeout):  # Windows cannot delete a locked file
            if (lock_path := Path(path, "resume.lock")).exists():
                with FileLock(lock_path, timeout=0):
                    pass
            real(path, **options)

    monkeypatch.setattr(shutil, "rmtree", remove_as_on_windows)
    run()
    assert not (tmp_path / "out.csv.resume").exists()
