from kviz.ui.pages import show

show("data")
