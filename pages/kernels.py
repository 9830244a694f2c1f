from kviz.server.pages import show

show("kernels.trick", "kernels.similarity", "kernels.bumps", "kernels.formula", "kernels.objects")
