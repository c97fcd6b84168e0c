"""Opens an archive, and runs its network on ONNX Runtime or on torch."""
