"""The mathematics of the Thresholds page. It imports nothing that draws."""
