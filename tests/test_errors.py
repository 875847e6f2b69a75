import shlex
import sys

import pytest

from lexprism import errors


@pytest.mark.parametrize(
    ("has_pip", "uv", "expected"),
    [
        (True, "/a b/uv", "PYTHON -m pip install"),
        (False, "/a b/uv", "'/a b/uv' pip install --python PYTHON"),
        (False, "", "PYTHON -m ensurepip && PYTHON -m pip install"),
    ],
)
def test_install_command_targets_running_environment(monkeypatch, has_pip, uv, expected):
    monkeypatch.setattr(errors, "find_spec", lambda name: has_pip)
    monkeypatch.setattr(sys, "executable", "PYTHON")
    monkeypatch.setenv("UV", uv)
    monkeypatch.setenv("PATH", "")
    command = errors.format_install_command("ray[data]>=2")
    assert shlex.split(command) == [*shlex.split(expected), "ray[data]>=2"]
    assert command.endswith('"ray[data]>=2"')


def test_missing_extra_lists_its_requirements(tmp_path, monkeypatch):
    metadata = tmp_path / "lexprism-0.dist-info" / "METADATA"
    metadata.parent.mkdir()
    metadata.write_text(
        "Name: lexprism\nRequires-Dist: numpy\nRequires-Dist: tea>=2; extra == 'drinks'\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(errors.MissingExtraError, match=r"""'drinks'\. Run: .* "tea>=2"$"""):
        errors.require_extra("drinks", "Brewing", "a_missing_module")
