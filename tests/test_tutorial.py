"""Follows docs/tutorial.md, block by block."""

import re
import shlex
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs/tutorial.md"


def test_the_tutorial_goes_as_written(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(), re.DOTALL)
    assert {language for language, _ in blocks} == {"python", "sh", "text", "yaml"}
    printed = ""
    for language, block in blocks:
        if language == "python":
            exec(block, {})
        elif language == "sh":
            results = [command(*shlex.split(line)[1:]) for line in block.splitlines()]
            assert [status for status, _ in results] == [0] * len(results), results
            printed = " ".join(" ".join(text.split()) for _, text in results)
        elif language == "yaml":
            pack = Path("mine.yaml")
            pack.write_text(re.sub(rf"  # {block.split()[0]}.*\n", block, pack.read_text()))
        else:
            assert [line for line in block.splitlines() if line not in printed] == []
