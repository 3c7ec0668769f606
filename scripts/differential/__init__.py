"""Random single-operator models, for comparing onnxlint with ONNX Runtime."""
