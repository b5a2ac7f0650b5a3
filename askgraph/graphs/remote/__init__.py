"""Graphs behind a SPARQL endpoint: Wikidata, DBpedia, and those that users connect.

A front end needs only `contact` (`needs_contact`, `save_contact`). The age of a cached answer is
`Result.age`, and page links, pictures and coordinates are fields of `Value`.
"""
