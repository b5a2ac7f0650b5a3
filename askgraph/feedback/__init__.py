"""feedback.db, and what is learned from the corrections in it.

`Teacher` (in teaching.py) makes corrections, `FeedbackStore` lists, undoes and switches them,
`QuestionLog` records what was asked, `Queue` shares questions among annotators, and exchange.py
imports and exports. In a shared app, `Roster` knows the visitors, and pending.py keeps their
corrections to themselves until they are approved.
"""
