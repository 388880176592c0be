"""Results as tables, files, figures and a report."""
