"""Simulate, compare, sweep and balance, for any game."""
