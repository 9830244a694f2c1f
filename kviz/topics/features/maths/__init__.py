"""The mathematics of the Features page. It imports nothing that draws."""
