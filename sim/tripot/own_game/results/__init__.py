"""What is measured, varied and worded in a designer's game."""
