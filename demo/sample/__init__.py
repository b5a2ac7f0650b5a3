"""The built-in `sample` graph, and the script that builds it (see docs/sample.md)."""
