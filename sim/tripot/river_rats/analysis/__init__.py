"""Odds and advice for one position."""
