"""What every game is built from: settings, files, strategies and the game protocol."""
