"""Timings beside peers, and the explanation-quality protocols. Run with `make bench`."""
