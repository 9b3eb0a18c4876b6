"""Runs pytest, and skips each test that asks for what a browser's Python does not have."""

import os
import re
import sys

sys.dont_write_bytecode = False
sys.path.append("/tools")
os.chdir("/project")

import pytest  # noqa: E402

_LACKS = re.compile(
    r"emscripten does not support processes|can't start new thread"
    r"|No module named '(_multiprocessing|resource|fcntl|pwd|venv"
    r"|playwright|axe_\w+|httpx|pexpect|uvicorn|ifaddr|PIL|cogapp)'"
)


class SkipWhatIsLacking:
    @staticmethod
    def skipped(report):
        if report.failed and (lack := _LACKS.search(str(report.longrepr))):
            report.outcome, report.longrepr = "skipped", ("Pyodide", 0, lack[0])
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self):
        return self.skipped((yield))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self):
        return self.skipped((yield))


options = ["-q", "--tb=short", "--capture=sys", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
options += ["-o", "addopts=--import-mode=importlib"]  # without the options of xdist, which needs processes
int(pytest.main([*options, *sys.argv[1:]], plugins=[SkipWhatIsLacking()]))
