from kviz.ui.pages import show

show("probabilities.routes", "probabilities.platt", "probabilities.sparse")
