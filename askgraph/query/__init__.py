"""The query value, its printers, and the read-only check."""
