"""The file formats that a graph can be loaded from."""
