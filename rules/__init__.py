"""The game: frozen models and pure functions, with no Discord, SQL or await."""
