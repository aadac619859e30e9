"""Writes down the outcome of each test for push-guard. pytest finds it as a plugin on PYTHONPATH."""

import json
import os
import sys
import tempfile

FOLDER = os.path.dirname(os.path.abspath(__file__))


def leave_search_path():
    """Keeps a pytest that a test starts from reporting too. False if an outer one has done so."""
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    sys.path[:] = [path for path in sys.path if path != FOLDER]
    if FOLDER not in paths:
        return False
    others = [path for path in paths if path != FOLDER]
    os.environ["PYTHONPATH"] = os.pathsep.join(others)
    if not others:
        del os.environ["PYTHONPATH"]
    return True


def error_of(report):
    lines = report.longreprtext.splitlines()
    raised = [line[1:] for line in lines if line.startswith("E  ")]
    return "\n".join(raised or lines[-8:])


class Reporter:
    def __init__(self, root):
        self.root = root
        self.tests = {}
        handle, self.path = tempfile.mkstemp(".report", dir=os.path.dirname(os.path.dirname(FOLDER)))
        os.close(handle)
        self.write()

    def write(self, **fields):
        try:
            with open(self.path, "w") as file:
                json.dump(dict(fields, runner="pytest", run=self.path), file)
        except OSError:
            pass

    def note(self, report):
        # A test has a report for its set-up, its call, each subtest and its teardown. Any failure decides.
        known = self.tests.get(report.nodeid, {})
        if known.get("outcome") == "failed":
            return
        file, _, inner = report.nodeid.partition("::")
        test = {"file": os.path.join(self.root, file), "name": inner.replace("::", " > "), "outcome": report.outcome}
        if report.failed:
            test.update(error=error_of(report), isWholeFile=not inner)
        self.tests[report.nodeid] = dict(test, name=test["name"] or test["file"])

    def pytest_collectreport(self, report):
        if not report.passed:
            self.note(report)

    def pytest_runtest_logreport(self, report):
        if report.failed or report.skipped or (report.passed and report.when == "call"):
            self.note(report)

    def pytest_sessionfinish(self, session, exitstatus):
        # 2 is an interruption, as by an error in collecting, and 3 is a crash of pytest itself.
        stopped = exitstatus in (2, 3) or bool(session.shouldfail or session.shouldstop)
        self.write(tests=list(self.tests.values()), stoppedEarly=stopped)


is_outermost = leave_search_path()


def pytest_configure(config):
    global is_outermost
    # The workers of xdist hand their results to the process that started them.
    if is_outermost and not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(str(getattr(config, "rootpath", None) or config.rootdir)))
    is_outermost = False
