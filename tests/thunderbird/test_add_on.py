import os
import shutil
import subprocess
import sys

import pytest

# A process namespace too, so that nothing outlives the test.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a network namespace")
def test_in_the_real_thunderbird(tmp_path, home, pytestconfig):
    assert shutil.which("thunderbird"), "this test needs: apt-get install thunderbird iproute2"
    if subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("this system allows no network namespace, and Thunderbird is not started outside one")
    environment = {"PATH": f"{os.environ['PATH']}:/usr/sbin", "HOME": str(tmp_path), "TODO_DESKTOP_HOME": str(home)}
    inside = ["sh", "-c", 'ip link set lo up && "$0" -m tests.thunderbird.scenario', sys.executable]
    subprocess.run([*ISOLATED, *inside], env=environment, cwd=pytestconfig.rootpath, check=True, timeout=900)
