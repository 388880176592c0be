"""Playing many games: chunks, threads, Dask and the store."""
