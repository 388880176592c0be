"""Settings and files, as people write them."""
