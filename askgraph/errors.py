"""Failures that are shown to the user as a plain message."""


class AskgraphError(Exception):
    """A failure whose text names the cause and, where there is one, the remedy."""
