"""Results as tables for people, and as the text around them."""
