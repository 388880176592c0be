"""Showing and stopping long work, and quoting commands for a shell."""
