"""`python -m egg_numerals COMMAND`."""

from egg_numerals.cli import main

if __name__ == "__main__":
    main()
