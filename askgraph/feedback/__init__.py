"""feedback.db, and what is learned from the corrections in it.

`FeedbackStore` lists, undoes and switches corrections, and `Queue` shares questions among
annotators. In a shared app, `Roster` knows the visitors, and pending.py keeps their corrections to
themselves until they are approved.
"""
