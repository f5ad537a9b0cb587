import pytest

# The costs and the length limit would spoil the sums if they were used.
PETS = """ulg 2

class LEFT-WALL
  rule
    ()   count 1
    W+   count 9

class noun
  words dog=3 saw=1
  rule
    ()             count 9  cost 5
    A- then more   count 1  cost -1
  under
    S+  count 5
    O-  count 3
  part more
    ()             count 19
    A- then more   count 1

class adjective
  words old
  rule ()
  under A+

class verb
  words saw=2
  rule
    S-   count 3
    ()   count 1
  and
    O+   count 1
    ()   count 1
  under W-

link S max 1 lengths 1=2
"""


@pytest.fixture
def pets(tmp_path):
    (path := tmp_path / "pets.ulg").write_text(PETS)
    return path
