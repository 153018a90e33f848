"""What every app uses: roles, refusals, locks, and the check that the database is set up."""
