"""What would make a study of a designer's game wrong."""
