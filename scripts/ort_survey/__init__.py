"""Asks real releases of ONNX Runtime what they accept. See probe_onnxruntime.py."""
