"""A designer's file, made into a game. Its public names are in `tripot.kit`."""
