from kviz.server.pages import show

show("margins.soft", "margins.hand", "margins.ways", "margins.losses", "margins.steps", "margins.representer")
