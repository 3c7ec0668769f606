"""Learns what a runtime refuses by running it on small models."""
