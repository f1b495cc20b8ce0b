"""Runs one file of CPython's or NumPy's own tests for each line of stdin, and replies with what did not pass."""

import json
import sys
import types
import unittest

import numpy
import pytest

# These are for tests alone, so the runtime lacks them. A test that uses one is skipped.
ABSENT = ["hypothesis", "hypothesis.extra", "hypothesis.extra.numpy", "hypothesis.strategies", "ctypes", "mmap"]
ABSENT += [f"numpy._core._{name}_tests" for name in ("multiarray", "rational", "umath", "operand_flag", "struct_ufunc")]


class Absent(types.ModuleType):
    running = False
    dtype = numpy.dtype(object)  # for parameters that are made of the type "rational" before any test runs

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self() if Absent.running else Absent(name)

    def __call__(self, *values, **named):
        if Absent.running:
            pytest.skip("needs " + self.__name__)
        if len(values) == 1 and isinstance(values[0], types.FunctionType):
            return pytest.mark.skip("needs " + self.__name__)(values[0])
        return self

    def __mro_entries__(self, bases):
        return ()

    __or__ = __mul__ = __rmul__ = __call__


class Tally:
    def __init__(self):
        self.passed, self.skipped, self.failed = 0, 0, {}

    def pytest_runtest_logstart(self):
        Absent.running = True

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.failed[report.nodeid.partition("::")[2]] = str(report.longrepr)[-200:]
        self.skipped += report.skipped
        self.passed += report.passed and report.when == "call"

    def pytest_collectreport(self, report):
        if report.failed:
            self.failed["collecting"] = str(report.longrepr)[-600:]


def run_numpy(path, tally):
    sys.modules.update({name: Absent(name) for name in ABSENT})
    for package in numpy._core, numpy.lib, numpy.random:
        package.__path__.append("/numpy-tests/" + package.__name__.partition(".")[2])
    if "randomstate" in path:
        numpy.long = numpy.int64  # so that it expects a desktop's numbers
    options = "-s -p no:cacheprovider -p no:faulthandler -p no:logging -p no:terminal -p no:tmpdir --assert=plain --import-mode=importlib"
    pytest.main([*options.split(), "-m", "not slow", "/numpy-tests/" + path], [tally])


def run_cpython(name, tally):
    from test import support

    support.verbose, support.use_resources = 0, []
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromName("test." + name).run(result)
    tally.failed = {test.id().partition(name + ".")[2] or test.id(): trace[-200:] for test, trace in result.errors + result.failures}
    tally.skipped = len(result.skipped)
    tally.passed = max(0, result.testsRun - tally.skipped - len(tally.failed))


replies, sys.stdout = sys.stdout, sys.stderr
for line in sys.stdin:
    name, tally = line.strip(), Tally()
    (run_numpy if name.endswith(".py") else run_cpython)(name, tally)
    tally.failed = {test: why if i < 40 else "" for i, (test, why) in enumerate(tally.failed.items())}
    print(json.dumps(vars(tally)), file=replies)
