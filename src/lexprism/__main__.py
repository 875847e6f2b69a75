"""`python -m lexprism` runs the command line."""

from lexprism.cli import main

if __name__ == "__main__":
    main()
