"""One blueprint per resource. A route parses, delegates and serializes."""
