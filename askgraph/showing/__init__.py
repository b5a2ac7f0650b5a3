"""What can be shown beside an answer: its edges, its figures, and questions to ask next."""
