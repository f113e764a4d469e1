"""From results to grades: the roster, the course policy, overrides, and the files to upload."""
