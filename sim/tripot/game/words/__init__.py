"""How a game's rules and results are worded. It is all plain data."""
