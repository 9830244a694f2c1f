from kviz.server.pages import show

show("compare.pin", "compare.row", "compare.map", "compare.others")
