"""The report and the brief, as HTML."""
