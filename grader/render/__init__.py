"""Every view of a result: the terminal, a student's page, and the class report."""
