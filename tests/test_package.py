"""What holds for the package as a whole: light imports, no network, and docs that run."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HEAVY_MODULES = {
    "numpy",
    "polars",
    "pandas",
    "torch",
    "onnxruntime",
    "sklearn",
    "scipy",
    "fastapi",
    "nltk",
}
COMMAND = (
    "from lexprism.cli import main\ntry: main({})\nexcept SystemExit as end: assert not end.code\n"
)


def run_python(code, **options):
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, **options
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


def get_modules_after(code):
    return set(run_python(f"{code}\nimport sys; print(*sys.modules)").splitlines()[-1].split())


@pytest.mark.parametrize("code", ["import lexprism", COMMAND.format(["--help"])])
def test_starting_loads_no_heavy_library(code):
    assert not HEAVY_MODULES & get_modules_after(code)


def test_a_warm_run_needs_neither_torch_nor_the_network(small_model, tmp_path):
    diary, model = str(ROOT / "examples" / "diary.csv"), ["--model", small_model]
    code = "".join(
        COMMAND.format(arguments)
        for arguments in (
            ["score", diary, "-o", str(tmp_path / "out.csv"), *model],
            ["explain", "A cup of tea.", *model],
        )
    )
    run_python(code)
    guard = (
        "import os, sys\n"
        "calls = ('socket.connect', 'socket.getaddrinfo', 'socket.sendto')\n"
        "sys.addaudithook(lambda event, _: os._exit(3) if event in calls else None)\n"
    )
    assert not {"torch", "sentence_transformers"} & get_modules_after(guard + code)


def test_an_ascii_console_does_not_crash():
    code = COMMAND.format(["explain", "café party", "--method", "count"])
    assert "caf? party" in run_python(code, env=os.environ | {"PYTHONIOENCODING": "ascii"})


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def example_directory(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if find_code_blocks(p, "python")], ids=lambda p: p.name
)
def test_python_examples_run(page, example_directory):
    namespace = {}
    for block in find_code_blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if find_code_blocks(p, "shell")], ids=lambda p: p.name
)
def test_shell_examples_run(page, example_directory, run_cli):
    for line in "".join(find_code_blocks(page, "shell")).replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        result = run_cli(*arguments)
        assert (program, result.code) == ("lexprism", 0), result.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_link_targets_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("script", ["write_commands.py", "write_api.py"])
def test_generated_references_are_current(script):
    writer = runpy.run_path(str(ROOT / "docs" / script))
    assert writer["PAGE"].read_text("utf-8") == writer["render_page"](), f"Run docs/{script}"
