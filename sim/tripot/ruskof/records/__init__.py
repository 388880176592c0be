"""Games in words and in files."""
