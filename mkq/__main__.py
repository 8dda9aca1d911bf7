from mkq.cli import main

main()
