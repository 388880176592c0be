"""A against B on the same deals."""
