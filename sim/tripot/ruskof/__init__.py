"""Ruskof. Public: `kit`, for writing a strategy."""
