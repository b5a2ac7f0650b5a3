"""Beam search for queries along the graph's real edges."""
