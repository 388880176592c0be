"""River Rats. Public: `kit`, for writing a strategy."""
