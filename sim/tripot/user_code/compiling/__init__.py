"""Compiling a user's code. Plain Python is the truth, so only what means the same is compiled."""
