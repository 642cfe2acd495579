"""Every benchmark, or one with its options: `python -m benchmarks [NAME [OPTION ...]]`."""

import sys
from importlib import import_module

BY_DEFAULT = "engine", "features", "million", "growth", "command", "sliders", "lessons"
ON_REQUEST = "search", "proofs", "classroom", "homework"  # these take minutes, or need JupyterHub


def main(arguments: list[str]) -> int:
    if arguments and arguments[0] not in BY_DEFAULT + ON_REQUEST:
        print(__doc__, f"The names are {', '.join(BY_DEFAULT + ON_REQUEST)}.", sep="\n")
        return 2
    for name in arguments[:1] or BY_DEFAULT:
        print(f"\n## {name}\n", flush=True)
        run = import_module(f"benchmarks.{name}").main
        run(arguments[1:]) if arguments[1:] else run()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
