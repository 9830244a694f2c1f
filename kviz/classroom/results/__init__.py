"""Class results: reads the files of answers and of votes, and lists the hardest questions first."""
