"""The grader's side of running students' code: starting, watching and ending its processes."""
