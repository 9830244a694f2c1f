from kviz.server.pages import show

show(
    "thresholds.build", "thresholds.pairs", "thresholds.changes", "thresholds.choose", "thresholds.diagnostic"
)
