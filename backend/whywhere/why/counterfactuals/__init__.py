"""Counterfactuals: the fewest and smallest changes that bring another prediction."""
