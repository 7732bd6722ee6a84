"""`python main.py [COMMAND]`: the `fellwalk` command, from a checkout. It sets up what it needs on first use."""

import sys

from tools.bootstrap import extras_for, run_where_installed

if __name__ == "__main__":
    run_where_installed([__file__, *sys.argv[1:]], *extras_for(sys.argv[1:]))

    from tools.cli.main import main

    sys.exit(main())
