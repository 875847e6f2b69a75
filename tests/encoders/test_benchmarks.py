"""The encoder benchmarks run on tiny inputs."""

import runpy
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("script", "options", "row_count"),
    [
        ("gpu", "--texts 4 --device cpu --hidden-size 12", 3),
        ("fidelity", "--data . --models MODEL --fraction 0.05 --method cosine", 3),
        ("throughput", "--data . --models MODEL --fraction 0.05 --rounds 1 --backend torch", 5),
    ],
)
def test_benchmark_prints_table(
    tiny_model, tmp_path, monkeypatch, capsys, script, options, row_count
):
    for corpus in ("sst", "imdb", "meld"):
        (tmp_path / corpus).mkdir()
        for split in ("train", "test"):
            shutil.copy(ROOT / "examples" / "diary.csv", tmp_path / corpus / f"{split}.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEXPRISM_DEVICE", "cpu")
    if script == "gpu":  # it sets this variable, which monkeypatch then restores
        monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path))
    arguments = [tiny_model if option == "MODEL" else option for option in options.split()]
    monkeypatch.setattr(sys, "argv", [script, *arguments])
    runpy.run_path(str(ROOT / "benchmarks" / f"{script}.py"), run_name="__main__")
    table = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    assert len(table[2:]) == row_count
