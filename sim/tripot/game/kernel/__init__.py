"""The compiled code that serves every engine."""
