"""All that a designer's file imports or is handed, and reading what it declares."""
