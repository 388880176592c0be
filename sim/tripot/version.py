"""The version of the product."""

__version__ = "1.1.0"
