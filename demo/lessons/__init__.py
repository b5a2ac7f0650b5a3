"""The Learn page's lessons. Each has something to try, and a check of the attempt."""
