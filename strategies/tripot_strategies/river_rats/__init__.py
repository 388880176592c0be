"""River Rats strategies."""
