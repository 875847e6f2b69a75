"""Named arrays as safetensors files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

type Arrays = dict[str, NDArray[Any]]


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write `arrays` to `path`."""
    # safetensors stores an array's raw memory, so a transposed view must be copied first.
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    path.write_bytes(safetensors.numpy.save(contiguous))
