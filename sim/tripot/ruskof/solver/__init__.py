"""Best play: exact for two players in the décharge, and otherwise against an estimate."""
