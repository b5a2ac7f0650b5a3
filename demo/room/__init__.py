"""Shared mode: who is in the room, what each may do, and how they share one machine."""
