"""Runs an unchanged PySpark script with Bellows on."""

import runpy
import sys
from pathlib import Path

from bellows import _session
from bellows.ml import _twins

USAGE = "Usage: python -m bellows SCRIPT [ARGUMENT...]"


def main(arguments: list[str]) -> None:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(USAGE)
        raise SystemExit(0 if arguments else 2)
    script = Path(arguments[0])
    if not script.exists():
        raise SystemExit(f"bellows: there is no script {script}")
    _session.install(everywhere=True)
    _twins.replace_pysparks()
    sys.argv = arguments
    sys.path[0] = str(script.resolve().parent)
    runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    main(sys.argv[1:])
