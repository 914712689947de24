"""The one model interface, its loaders, built-in training and the confined host."""
