import shutil
import subprocess
import sys

from tests.server import ROOT


def test_too_old_a_python_is_named_and_leaves_no_environment(tmp_path):
    for name in ("Makefile", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    old = tmp_path / "python"
    old.write_text(f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 9, 2)\nexec(sys.argv[2])\n")
    old.chmod(0o755)
    made = subprocess.run(["make", "run", f"PYTHON={old}"], cwd=tmp_path, capture_output=True, text=True)
    assert made.returncode != 0
    assert "needs Python 3.11 or later, and this is 3.9" in made.stderr
    assert not (tmp_path / ".venv").exists()
