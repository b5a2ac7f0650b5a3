"""Supervision, generated questions, and fitting the models."""
