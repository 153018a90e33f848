"""The job system: leased jobs in the database, and the workers that run them."""
