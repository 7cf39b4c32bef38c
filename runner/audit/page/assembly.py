"""Puts the viewer's files together into one page that may load nothing else."""

import hashlib
import html
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from string import Template

WEB = Path(__file__).with_name("web")
VIEWER_SCRIPTS = ("dom", "voxels", "run", "chain", "planes", "strip", "findings", "decisions", "panels", "clusters")
VIEWER_FILES = [
    *(WEB / f"{name}.js" for name in (*VIEWER_SCRIPTS, "stages", "controls", "viewer")),
    *(WEB / f"{name}.css" for name in ("base", "viewer", "panels")),
]


def assemble(files: Sequence[Path], *, title: str, plain: str = "", may_connect: bool = False) -> str:
    """The viewer and `files`, under a policy that lets nothing else run. `plain` stands in until the viewer starts."""
    script, style = (
        "\n".join(path.read_text(encoding="utf-8") for path in (*VIEWER_FILES, *files) if path.suffix == suffix)
        for suffix in (".js", ".css")
    )
    policy = f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:; "
    policy += "base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * may_connect
    page = Template((WEB / "page.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=html.escape(title), plain=html.escape(plain), script=script, style=style, policy=policy
    )


def _digest(code: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
