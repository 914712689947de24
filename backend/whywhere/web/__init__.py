"""The REST API, and the server that hosts it with the UI."""
