"""The adapter file of a model directory, and the head that it stores."""

from pathlib import Path

from safetensors import safe_open

from lexprism.scoring.adapted.head import Head

ADAPTER_FILE_NAME = "lexprism-adapter.safetensors"


def find_adapter(model: object) -> Path | None:
    """Return the adapter file of `model`, if that is a directory with one."""
    if not isinstance(model, str | Path):
        return None
    path = Path(model).expanduser() / ADAPTER_FILE_NAME
    return path if path.is_file() else None


def read_head(adapter_path: Path) -> Head:
    """Return the head that is stored in an adapter file."""
    with safe_open(adapter_path, "numpy") as file:
        names = [name for name in file.keys() if name.startswith("head.")]  # noqa: SIM118
        return Head.from_arrays(
            {name.removeprefix("head."): file.get_tensor(name) for name in names}
        )
