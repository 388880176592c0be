"""Fitting skill to a log of playtests."""
