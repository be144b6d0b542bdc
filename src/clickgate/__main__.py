from clickgate.cli import main

main()
