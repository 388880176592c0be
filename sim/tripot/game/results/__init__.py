"""What a game says of its tables, and what a command finds."""
