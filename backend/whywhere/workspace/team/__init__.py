"""Accounts, projects and what members do in them."""
