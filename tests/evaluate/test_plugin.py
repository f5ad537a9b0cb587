import subprocess
import sys

import pytest

BATCH = "% pets\nthe dog ran .\n*dog the ran\ndog ran\n*a cat ran\n:a cat slept\n"
USES_FIXTURE = """
import pytest

def test_links(link_grammar):
    grammar = link_grammar("animals")
    grammar.assert_links("the dog ran", ("the", "dog", "D"), ("dog", "ran"), exactly=True)
    grammar.assert_rejects("dog the ran")
    with pytest.raises(AssertionError, match=r"(?s)lacks the link.*dog.n"):
        grammar.assert_links("the dog ran", ("the", "dog", "S"))
    with pytest.raises(AssertionError, match="1 other"):
        grammar.assert_links("the dog ran", ("the", "dog"), exactly=True)

def test_f1(link_grammar):
    assert link_grammar("askew").assert_f1("pets.txt", 0.5, reference="animals") == 7 / 12
    with pytest.raises(AssertionError, match="F1 is 0.5833, under 0.6"):
        link_grammar("askew").assert_f1("pets.txt", 0.6, reference="animals")
"""


@pytest.fixture
def run_pytest(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run


def test_each_sentence_is_a_test(run_pytest, animals, write):
    write("animals.batch", BATCH)
    write("orphan.batch", "a dog ran\n")
    output = run_pytest("--ullgram")
    assert "3 failed, 2 passed, 1 error" in output
    assert "animals.batch:4: `dog ran` should parse with no null links" in output
    assert "animals.batch:5: `a cat ran` should not parse" in output
    assert "animals.batch:6: `a cat slept` should cost more than 0" in output
    assert "orphan.batch has no orphan.ulg" in output
    assert "1 passed" in run_pytest("--ullgram-dictionary=animals", "orphan.batch")


def test_the_fixture_asserts_links_and_f1(run_pytest, animals, askew, corpus, write):
    write("test_pets.py", USES_FIXTURE)
    assert "2 passed" in run_pytest()


def test_unasked_it_collects_and_imports_nothing(run_pytest, animals, write):
    write("animals.batch", BATCH)
    write(
        "test_other.py",
        "import sys\ndef test_modules():\n"
        "    loaded = {name for name in sys.modules if name.startswith(('ullgram', 'numpy'))}\n"
        "    assert loaded == {'ullgram', 'ullgram.pytest_plugin'}",
    )
    assert run_pytest().splitlines()[-1].startswith("1 passed")
