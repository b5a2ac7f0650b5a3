"""The parts of the pages, one function a panel."""
