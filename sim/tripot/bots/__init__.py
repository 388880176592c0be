"""A strategy, its seat, and the adapter that seats a user's."""
