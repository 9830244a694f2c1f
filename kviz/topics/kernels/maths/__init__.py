"""The mathematics of the Kernels page. It imports nothing that draws."""
