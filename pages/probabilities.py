from kviz.server.pages import show

show("probabilities.routes", "probabilities.platt", "probabilities.sparse")
