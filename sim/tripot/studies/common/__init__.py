"""What all studies share: their options, their base class and their results."""
