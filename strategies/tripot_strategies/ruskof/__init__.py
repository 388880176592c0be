"""Ruskof strategies."""
