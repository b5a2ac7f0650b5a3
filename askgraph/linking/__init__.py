"""Spans of a question, and the entities they may name."""
