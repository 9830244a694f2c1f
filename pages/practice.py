from kviz.server.pages import show

show("practice")
