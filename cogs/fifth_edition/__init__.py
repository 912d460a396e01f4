"""The commands and the pages of the /build panel that only 5e has."""
