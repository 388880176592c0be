"""A user's Python: loading it, what it reads and imports, compiling it, and its faults."""
