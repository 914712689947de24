"""Exploring a Parquet dataset partition by partition, so that no process holds its rows."""
