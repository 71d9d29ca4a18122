"""Optical character recognition (OCR) of photos and scanned pages."""

import os

# onnxruntime sends telemetry unless it is disabled before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
