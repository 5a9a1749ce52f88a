"""Where the `genesift` command starts."""

import sys


def start() -> None:
    # pip compiles libraries as it installs them, but uv leaves that to their first use. So in the many containers that
    # set PYTHONDONTWRITEBYTECODE, every command would compile pandas and SciPy again, which takes two seconds.
    sys.dont_write_bytecode = False
    from genesift.cli import main

    main()


if __name__ == "__main__":
    start()
