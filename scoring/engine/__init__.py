"""The scoring engine: parsing, feature extraction, models and training. It does not use Django."""

import os

# onnxruntime and huggingface_hub send telemetry unless it is disabled before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
