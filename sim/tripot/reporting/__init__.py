"""Results as tables, files, figures, a report and a brief."""
