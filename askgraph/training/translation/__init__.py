"""Teaches the `translate` parser. Only `fitting` needs PyTorch."""
