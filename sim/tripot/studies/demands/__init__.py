"""`balance` with demands that tie the modes together: steps, each crew size, few changes."""
