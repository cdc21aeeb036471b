"""Finds to-dos in mail with LHS. Start from `lhs_runtime.engine.Engine`."""

import os

# ONNX Runtime's official builds report to Microsoft from the moment that they load, unless this is set by then.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
