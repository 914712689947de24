"""Static figures of plain series and frames."""
