"""Grade the current folder with gradescope-utils: run_unittest.py TESTS RESULTS_FILE."""

import sys
import unittest
from pathlib import Path

from gradescope_utils.autograder_utils import json_test_runner  # type: ignore[import-not-found]

sys.path.insert(0, str(Path.cwd()))
suite = unittest.defaultTestLoader.discover(sys.argv[1])
with Path(sys.argv[2]).open("w") as stream:
    json_test_runner.JSONTestRunner(visibility="visible", stream=stream).run(suite)
