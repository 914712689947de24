"""Alembic migrations, applied whenever the server starts."""
