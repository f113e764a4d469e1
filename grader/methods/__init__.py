"""How a case becomes plain data beside the student's code, and how that data is judged."""
