"""From a query's rows to what a result shows: values, spans, labels and caveats."""
