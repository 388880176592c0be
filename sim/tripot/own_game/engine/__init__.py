"""Playing a designer's rules: the state in memory, the referee, and who knows what."""
