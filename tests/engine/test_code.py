import pytest

from qastack import InputError
from qastack.steps import code


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "ROOT", tmp_path)
    (tmp_path / "top").mkdir()
    (tmp_path / "top/family.py").write_text("from ..shared import scale\nfrom . import twin\n")
    (tmp_path / "top/twin.py").write_text("def f():\n    from .late import g\n")
    for name in ("shared.py", "top/late.py", "unrelated.py"):
        (tmp_path / name).write_text("scale = 1\n")
    return tmp_path


@pytest.mark.parametrize(
    ("file", "text", "noticed"),
    [
        ("shared.py", "scale = 2\n", True),
        ("top/late.py", "scale = 2\n", True),
        ("shared.py", '"""A docstring."""\n\nscale = (1)  # and a comment\n', False),
        ("unrelated.py", "scale = 2\n", False),
    ],
)
def test_a_fingerprint_covers_imported_code_but_not_comments(package, file, text, noticed):
    before = code.fingerprint("top.family:apply")
    (package / file).write_text(text)
    assert (code.fingerprint("top.family:apply") != before) == noticed


def test_a_syntax_error_names_its_line(package):
    (package / "shared.py").write_text("\ndef x(:\n")
    with pytest.raises(InputError, match="shared.py, line 2"):
        code.fingerprint("top.family")
