from kviz.server.pages import show

show("margins.soft", "margins.ways", "margins.losses", "margins.steps", "margins.representer")
