"""`tripot serve`: a local page to change rules and play them."""
