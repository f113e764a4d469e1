"""The course's checks as pytest's tests, in a student's folder."""
