- id: onnxlint
  name: onnxlint
  description: Check ONNX models. Needs onnxlint-client on the PATH.
  entry: onnxlint-client check
  language: system
  files: (?i)\.onnx(txt)?$
  require_serial: true
