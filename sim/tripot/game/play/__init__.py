"""One game, a move at a time: matches, records and reviews."""
