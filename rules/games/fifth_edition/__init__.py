"""Fifth edition, from the System Reference Document 5.2.1."""
