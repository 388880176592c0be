"""What is to be played, by whom, and setting that up at a table."""
