"""Battle maps as files and pictures. The commands are in cogs/fights."""
