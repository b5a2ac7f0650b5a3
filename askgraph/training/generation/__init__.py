"""Writes training questions, with their queries, from the facts of any embedded graph."""

from askgraph.training.generation.generator import Generated, generate

__all__ = ["Generated", "generate"]
