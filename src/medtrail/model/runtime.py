"""Open ONNX Runtime sessions that send nothing anywhere."""

import os
from typing import Any

from medtrail.errors import MedtrailError

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_NO_CUDA = "device cuda is not available: it needs an NVIDIA GPU, CUDA, and onnxruntime-gpu in place of onnxruntime"


def open_session(model: bytes, device: str = "cpu") -> Any:
    """Return a one-thread session: notes are spread over processes, not one note over threads."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    if device not in _PROVIDERS:
        raise MedtrailError(f"device must be cpu or cuda, not {device!r}")
    provider = _PROVIDERS[device]
    if provider not in onnxruntime.get_available_providers():
        raise MedtrailError(_NO_CUDA)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # fused when written
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # each window has its own length
    session = onnxruntime.InferenceSession(model, options, providers=[provider])
    if provider not in session.get_providers():  # ONNX Runtime falls back to the CPU by itself
        raise MedtrailError(_NO_CUDA)
    return session
