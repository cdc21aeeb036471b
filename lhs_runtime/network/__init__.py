"""The LHS network in torch."""
