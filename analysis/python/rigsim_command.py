"""The `rigsim` command of a wheel. It is outside the package, whose imports would slow every start."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "rigsim", "bin", "rigsim")
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, sys.argv)
