"""Where editors claim, revise and rate, and where that is timed."""
