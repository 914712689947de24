"""`python -m whywhere` is the same as `whywhere`."""

from whywhere.cli import main

main(prog_name="whywhere")
