"""Making corrections: a `Draft` is edited, and `Teacher` saves it."""
