"""Usage: cpu_time.py FILE COMMAND...

Runs the command, and writes to FILE its wall time and the CPU time of all that it started, as JSON, in milliseconds.
Node can't ask Linux to hand it the processes that detach themselves, so this is in Python.
"""

import ctypes
import json
import os
import resource
import signal
import subprocess
import sys
import time

PR_SET_CHILD_SUBREAPER = 36
SECONDS_FOR_LEFTOVERS = 300

file, *command = sys.argv[1:]
if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
    sys.exit("Detached processes can't be counted here.")

started = time.monotonic()
status = subprocess.call(command)
wall = time.monotonic() - started

signal.signal(signal.SIGALRM, lambda *_: sys.exit("A process that the command left behind is still running."))
signal.alarm(SECONDS_FOR_LEFTOVERS)
try:
    while True:
        os.wait()
except ChildProcessError:
    pass

used = resource.getrusage(resource.RUSAGE_CHILDREN)
with open(file, "w", encoding="utf-8") as out:
    json.dump({"wall": wall * 1000, "cpu": (used.ru_utime + used.ru_stime) * 1000}, out)
sys.exit(status)
