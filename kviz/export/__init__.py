"""Code, tables and pages to take away."""
