"""The same as `qastack run`."""

import sys

from qastack.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
