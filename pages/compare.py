from kviz.ui.pages import show

show("compare.pin", "compare.row", "compare.map", "compare.others")
