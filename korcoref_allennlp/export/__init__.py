"""Adds to an archive what the ONNX back end needs. This needs torch and AllenNLP."""
