"""Sets up .venv on first use, and runs a command in it: `python bootstrap.py doit`, `python bootstrap.py pytest`."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
PROGRAMS = CHECKOUT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
DEVELOPMENT_TOOLS = ("pytest", "ruff", "mypy", "lint-imports", "python")


def in_both_languages(english: str, chinese: str) -> str:
    """Returns one of this script's messages. The script runs before the package and its catalogue can be imported."""
    return f"{english}\n{chinese}"


def link_relatively() -> None:
    """pip writes the checkout's path as UTF-8, and Python 3.11 on Chinese Windows reads it as GBK."""
    for link in (CHECKOUT / ".venv").glob("[Ll]ib/**/site-packages/*meteor_pipeline.pth"):
        link.write_text(os.path.relpath(CHECKOUT, link.parent), "ascii")


def set_up(for_development: bool) -> None:
    wanted = b"".join((CHECKOUT / name).read_bytes() for name in ("pyproject.toml", "package.json"))
    done = CHECKOUT / ".venv" / ("set-up-for-development" if for_development else "set-up")
    if done.exists() and done.read_bytes() == wanted:
        return
    print(
        in_both_languages("Installing into .venv. This takes a while.", "正在安装到 .venv，请稍候。"), file=sys.stderr
    )
    if not PROGRAMS.exists():
        venv.create(CHECKOUT / ".venv", with_pip=True)
    package = ".[dev]" if for_development else "."
    link_relatively()  # A link that an earlier set-up left would stop pip too.
    subprocess.run([PROGRAMS / "python", "-m", "pip", "install", "--quiet", "-e", package], cwd=CHECKOUT, check=True)
    link_relatively()
    if for_development and (npm := shutil.which("npm")):
        subprocess.run([npm, "install", "--no-package-lock", "--silent"], cwd=CHECKOUT, check=True)
    done.write_bytes(wanted)


def main(words: "list[str]") -> "int | str | None":
    if not words:
        return __doc__
    if sys.version_info < (3, 11):  # noqa: UP036 - This is the one file that an older Python may run.
        return in_both_languages("meteor-pipeline needs Python 3.11 or newer.", "需要 Python 3.11 或更高版本。")
    if sys.maxsize < 2**32:
        return in_both_languages(
            "This Python is 32-bit. Install a 64-bit one.", "这个 Python 是 32 位的。请安装 64 位的版本。"
        )
    try:
        set_up(for_development=words[0] in DEVELOPMENT_TOOLS)
        path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
        program = shutil.which(words[0], path=path)
        if program is None:
            command = " ".join(["python bootstrap.py doit", *words])
            return in_both_languages(
                f"There is no program called {words[0]}. Try: {command}", f"没有这个程序。请试试：{command}"
            )
        return subprocess.call([program, *words[1:]], env=os.environ | {"PATH": path})
    except subprocess.CalledProcessError:
        return in_both_languages("The set-up failed, for the reason above.", "安装失败，原因见上文。")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
