"""The `templates` parser, and the other ways in which corrections shape a question's readings."""
