"""Running students' code confined: the grader's side, the child's, and their protocol."""
