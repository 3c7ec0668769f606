# onnxlintd
