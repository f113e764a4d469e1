"""The student kit, and the wheels that install the grader without a checkout or an index."""
