"""What the bots that learn share: the optimiser, and the file that holds their weights."""
