"""Small games, each written as a designer would write it."""
