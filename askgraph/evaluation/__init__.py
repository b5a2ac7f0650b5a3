"""Question files and metrics."""
