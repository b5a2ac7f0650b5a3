"""The parsers that propose readings, and the scorer over them."""
