"""A class that takes part: live votes, and the results of votes and homework."""
