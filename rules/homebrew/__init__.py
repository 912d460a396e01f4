"""A server's own packs: reading and checking one, changing the installed, and writing one out."""
