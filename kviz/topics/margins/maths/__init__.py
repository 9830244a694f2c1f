"""The mathematics of the Margins page. It imports nothing that draws."""
