"""Makes `python3 -m pip` the same as `pip`, outside a virtual environment."""
import os
import sys

if sys.prefix == sys.base_prefix and "DUET_REAL_PIP" not in os.environ:
    words = getattr(sys, "orig_argv", [])
    if words[1:3] == ["-m", "pip"]:
        os.execv("/usr/bin/pip", words[2:])
