from kviz.server.pages import show

show("overfitting.fit", "overfitting.samples", "overfitting.size")
