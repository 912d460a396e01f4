"""Swords & Magic: skills bought and trained with Experience Rolls (XR)."""
