"""Makes every pip the task's installer, but for that of a virtual environment which can reach a real index."""
import os
import sys

is_real = "DUET_REAL_PIP" in os.environ or (sys.prefix != sys.base_prefix and "DUET_REAL_INSTALLS" in os.environ)
words = getattr(sys, "orig_argv", [])[1:]
if words[:1] == ["-m"]:
    del words[0]
if not is_real and words and os.path.basename(words[0]) in ("pip", "pip3"):
    os.execv("/usr/bin/pip", words)
