"""The messages between a host and its parent: a kind, a length, and that many bytes."""

import struct

HEADER = struct.Struct("<cQ")

# To the host.
ROWS = b"A"  # An Arrow stream.
# From the host.
READY = b"R"  # No content. The model file has not been run yet.
UNCONFINED = b"U"  # Text, in place of READY: why the guard cannot be applied.
LOADED = b"L"  # JSON: the format and the signature.
OUTPUTS = b"O"  # float64, row by row.
FAILED = b"F"  # JSON: a message, and the column at fault.
OUT_OF_MEMORY = b"M"  # No content.
