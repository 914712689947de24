"""LORE: the rules of a decision tree fitted to a genetic neighbourhood."""
