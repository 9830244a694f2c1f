from kviz.server.pages import show

show("features.choose", "features.lift", "features.cross", "features.dual")
