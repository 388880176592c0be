"""A strategy, its seat, and how a user's code is loaded and compiled."""
