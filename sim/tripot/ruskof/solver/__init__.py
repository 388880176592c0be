"""Best play in the décharge: exact for two players, and against an estimate for more."""
