"""Playing jobs on, and pooling their totals into rows."""
