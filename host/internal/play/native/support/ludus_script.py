"""Runs a script and then its exit functions, which hold the SDK's loop. debugpy stops tracing when its script ends."""

import atexit
import os
import runpy
import sys

del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
runpy.run_path(os.path.abspath(sys.argv[0]), run_name="__main__")
atexit._run_exitfuncs()
