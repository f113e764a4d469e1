"""An auto-grader that confines students' code and names their mistakes."""
