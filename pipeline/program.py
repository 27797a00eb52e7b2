"""The program's name, for every message that gives the user a command to type."""

import os
import sys


def program() -> str:
    """Returns "doit" if the user started that, as in a clone. A workspace has only "meteor-pipeline"."""
    folder, script = os.path.split(sys.argv[0])
    started = os.path.basename(folder) if script == "__main__.py" else os.path.splitext(script)[0]
    return "doit" if started.lower() == "doit" else "meteor-pipeline"
