"""What every game shares in play. It imports no game."""
