"""Guesses an answer from the shape of the graph, when the edge that it needs is missing."""
