"""From a student's source to their functions. It runs in the child, beside their code."""
