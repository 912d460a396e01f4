"""The geometry of a battle map. It knows squares and walls, and nothing of creatures."""
