"""From results to grades: the roster, the course policy, overrides, and which grade goes where."""
