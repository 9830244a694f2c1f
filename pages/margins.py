from kviz.ui.pages import show

show("margins.soft", "margins.ways", "margins.losses", "margins.steps", "margins.representer")
