"""Finding the smallest change of rules that gives a wanted difficulty."""
