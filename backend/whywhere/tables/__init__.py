"""Reading tables, the kinds of their columns, and the samples."""
