SETTINGS = "onnx/settings.json"
