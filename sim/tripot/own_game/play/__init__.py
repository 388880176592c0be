"""A designer's game a move at a time, and its records."""
