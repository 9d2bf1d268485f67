import subprocess
import sys
import zipfile
from pathlib import Path
from shutil import copytree, ignore_patterns

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_all_the_source_under_one_name_and_no_users_data(tmp_path):
    source = copytree(ROOT, tmp_path / "source", ignore=ignore_patterns(".*", "work", "build", "*.egg-info"))
    (source / "data/train.csv").write_text("a user's file")
    script = "import sys; from setuptools import build_meta; build_meta.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=source, check=True, capture_output=True)
    held = {name for name in zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist() if ".dist-info" not in name}
    packages = {path.parent for path in ROOT.glob("[!.]*/**/__init__.py")} - {ROOT / "data/sample"}
    files = [
        path
        for folder in packages
        for path in folder.iterdir()
        if path.suffix in (".py", ".toml", ".html", ".js", ".css")
    ]
    files += [*ROOT.glob("*.py"), *ROOT.glob("*.pyi"), *ROOT.glob("data/sample/*.csv")]
    files += ROOT.glob("jobs/*/sample/*.csv")
    assert held == {f"qastack/{path.relative_to(ROOT)}" for path in files}
