"""ONNX Runtime, without telemetry."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import

import onnxruntime
from onnxruntime import InferenceSession

onnxruntime.disable_telemetry_events()

__all__ = ["InferenceSession", "open_session"]


def open_session(
    graph: Path | bytes, *, lean: bool = False, folded: bool = False, thread_count: int = 1
) -> InferenceSession:
    """Open a CPU session.

    Args:
        graph: An ONNX file or its content.
        lean: Skip weight prepacking, which saves memory and start-up time but slows each run.
        folded: Apply constant folding.
        thread_count: Threads per operator. With 1, the session owns no thread and is fork-safe.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = thread_count, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    # The higher levels fuse Add and LayerNormalization into a kernel ten times slower than both.
    levels = onnxruntime.GraphOptimizationLevel
    options.graph_optimization_level = levels.ORT_ENABLE_BASIC if folded else levels.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # shapes differ between batches
    if lean:
        options.add_session_config_entry("session.disable_prepacking", "1")
    return InferenceSession(graph, options, providers=["CPUExecutionProvider"])
