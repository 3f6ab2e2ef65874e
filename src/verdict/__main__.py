from verdict.cli import main

main()
