"""The six scores: their modifiers, the cost tables that price them, and the best ways to buy them."""
