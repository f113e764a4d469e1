"""What only staff see: a solution for each assignment, its checks and mistakes."""
