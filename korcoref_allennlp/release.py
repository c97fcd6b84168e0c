"""This release, and the newest archives that it opens."""

VERSION = "0.2.0"
# 1: weights.th. 2: may hold weights.safetensors in its place, and ONNX graphs.
ARCHIVE_FORMAT = 2
