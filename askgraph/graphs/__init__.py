"""Stores, dialects, the name and edge indexes, and loading."""
