from kviz.cli import main

main()
