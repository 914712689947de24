"""Bins, items and patterns, and counting them with bitsets."""
