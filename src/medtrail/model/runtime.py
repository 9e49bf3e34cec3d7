"""Open ONNX Runtime sessions that send nothing anywhere."""

import os
from typing import Any


def open_session(model: bytes) -> Any:
    """Return a one-thread session: notes are spread over processes, not one note over threads."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # each window has its own length
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
