- id: onnxlint
  name: onnxlint
  description: Check the ONNX models that changed, or whose data did. Needs onnxlint-client on the PATH.
  entry: onnxlint-client check --changed
  args: [--]
  language: system
  require_serial: true
