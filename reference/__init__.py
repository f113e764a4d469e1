"""What only staff see: the solutions, their checks and the known mistakes."""
