"""The Evaluate page: its choices, the job that it starts, and the results."""
