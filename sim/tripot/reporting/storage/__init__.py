"""Results as files: CSV, JSON and the result folder."""
