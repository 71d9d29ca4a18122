"""Runs the command and page timing benchmarks: python -m benchmarks DATA PEER_PYTHON"""

import sys
from pathlib import Path

from benchmarks import commands, other_commands, pages

data_directory = Path(sys.argv[1]).resolve()
commands.main(data_directory, peer_python=sys.argv[2])
other_commands.main(data_directory)
pages.main(data_directory)
