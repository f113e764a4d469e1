"""All that runs in the process of students' code. It never imports a course's reference."""
