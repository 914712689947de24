"""Everything that is stored: SQL tables, files, jobs and cached results."""
