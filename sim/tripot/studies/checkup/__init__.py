"""Finding what is wrong with a game, without being told where to look."""
