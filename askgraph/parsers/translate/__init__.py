"""The `translate` parser: an encoder-decoder that writes a query token by token."""
