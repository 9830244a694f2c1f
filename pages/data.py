from kviz.ui.pages import show

show("playground")
