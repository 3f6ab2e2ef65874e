import re

from tests.support import ROOT


def test_the_control_plane_example(folder):
    printed = folder.run(program=str(ROOT / "examples/control-plane/run.sh")).stdout
    assert re.findall(r"earbud to: (\w+)", printed) == ["delivery", "returns", "delivery"]
