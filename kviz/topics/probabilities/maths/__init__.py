"""The mathematics of the Probabilities page. It imports nothing that draws."""
