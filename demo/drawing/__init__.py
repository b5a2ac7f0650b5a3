"""Draws an answer: a map, a timeline, bars, and the edges that lead to it."""
