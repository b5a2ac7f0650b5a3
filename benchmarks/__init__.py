"""Measurements of accuracy, speed and memory. Run them from the top of the checkout."""
