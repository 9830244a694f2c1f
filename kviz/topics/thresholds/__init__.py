"""The Thresholds page: curves, pairs and τ, for scores from any source."""
