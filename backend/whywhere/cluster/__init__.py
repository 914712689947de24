"""Running a function over partitions, on this machine or on a Dask cluster."""
