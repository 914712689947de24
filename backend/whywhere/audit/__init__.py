"""What needs both halves: why here, fairness, reports and release checks."""
