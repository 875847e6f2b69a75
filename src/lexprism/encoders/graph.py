"""Construction of ONNX graphs, with weights streamed to a file that the runtime memory-maps."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

type Value = str | NDArray[np.generic]
"""The name of a node's output, or a constant."""

_ALIGNMENT = 65_536  # external data is mapped only at a page boundary; this suits every system


class Graph:
    """A graph under construction. Large constants go to `weights.bin` in `directory`, if given."""

    def __init__(self, directory: Path | None = None) -> None:
        self._weights_path = directory and directory / "weights.bin"
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._counter = count()

    def create_subgraph(self) -> Graph:
        """Return an empty graph, for a loop body, that can refer to this graph's values."""
        subgraph = Graph()
        subgraph._counter = self._counter
        return subgraph

    def add_node(
        self, operator: str, *inputs: Value, domain: str = "", **attributes: float | GraphProto
    ) -> str:
        """Add a node, and return the name of its output."""
        names = [value if isinstance(value, str) else self.add_constant(value) for value in inputs]
        name = f"{operator}_{next(self._counter)}"
        node = helper.make_node(operator, names, [name], name, None, domain, None, **attributes)
        self._nodes.append(node)
        return name

    def add_constant(self, array: NDArray[np.generic]) -> str:
        """Add a constant, and return its name."""
        name = f"constant_{next(self._counter)}"
        if self._weights_path is None or array.nbytes < _ALIGNMENT:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        with self._weights_path.open("ab") as file:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            offset = file.tell()
            file.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(
            name=name,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            dims=array.shape,
            data_location=TensorProto.EXTERNAL,
        )
        location = {"location": self._weights_path.name, "offset": offset, "length": array.nbytes}
        for key, value in location.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def build_proto(self, inputs: Mapping[str, type], outputs: Mapping[str, type]) -> GraphProto:
        """Return the graph with these inputs and outputs, each mapped to its NumPy type."""
        return helper.make_graph(
            self._nodes, "encoder", _declare(inputs), _declare(outputs), self._constants
        )

    def serialize(self, inputs: Mapping[str, type], outputs: Sequence[str]) -> bytes:
        """Return the content of an ONNX file whose `outputs` are float32."""
        graph = self.build_proto(inputs, dict.fromkeys(outputs, np.float32))
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=11)
        return bytes(model.SerializeToString())


def _declare(types: Mapping[str, type]) -> list[ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None)
        for name, dtype in types.items()
    ]
