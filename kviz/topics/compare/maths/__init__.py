"""The mathematics of the Compare page. It imports nothing that draws."""
