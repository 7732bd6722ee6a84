"""`python -m tools.test [PYTEST OPTIONS]`: runs the tests, setting up what they need on first use.

With no options, all of them run, spread over the cores.
"""

import os
import sys

from tools.bootstrap import ROOT, run_where_installed

if __name__ == "__main__":
    os.chdir(ROOT)
    run_where_installed(["-m", "tools.test", *sys.argv[1:]], extras=["dev", "compressed"], optional=["inspector"])

    import pytest

    sys.exit(pytest.main(sys.argv[1:] or ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]))
