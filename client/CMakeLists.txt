# onnxlint-client
