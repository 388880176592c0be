"""The version of the product."""

__version__ = "1.2.0"
