"""This module gives the program's name, for every message that tells the user a command to type."""

import os
import sys


def program() -> str:
    """Returns "doit" if the user started doit, as in a clone, or else "meteor-pipeline", as in a workspace."""
    folder, script = os.path.split(sys.argv[0])
    started = os.path.basename(folder) if script == "__main__.py" else os.path.splitext(script)[0]
    return "doit" if started.lower() == "doit" else "meteor-pipeline"
