"""Results as text, embeds and pictures."""
