"""Translates raw text with the model.onnx of nmtx, on the stock ONNX Runtime.

    from nmtx import Translator

    Translator("model.onnx").translate(["Raw text."])
"""

import os

# From version 1.29, ONNX Runtime uploads telemetry unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from ._translator import Translator

__all__ = ["Translator"]
