from pathlib import Path

import pytest

pytest_plugins = ["pytester"]


@pytest.mark.parametrize(("ci", "outcomes"), [("", {"skipped": 2}), ("true", {"errors": 2})])
def test_a_test_that_lacks_its_data_or_program_fails_in_ci(pytester, monkeypatch, ci, outcomes):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("ULLGRAM_DATA", "absent")
    pytester.makeconftest(Path(__file__).with_name("conftest.py").read_text("utf-8"))
    pytester.makepyfile(
        test_data="def test(outside_data): pass",
        test_program="import pytest; pytest.importorskip('absent')",
    )
    pytester.runpytest_subprocess("--continue-on-collection-errors").assert_outcomes(**outcomes)
