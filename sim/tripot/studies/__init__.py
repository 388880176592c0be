"""Simulate, compare, sweep, balance, calibrate and habits, for any game."""
