"""LIME: a weighted linear model of the predictions around a row, a text or an image."""
