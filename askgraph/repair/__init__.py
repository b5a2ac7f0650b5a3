"""The choices with which someone who knows no SPARQL repairs a reading."""
