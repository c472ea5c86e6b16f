"""Check that the oldest dependencies that `pyproject.toml` allows (its floors) give the pinned versions' results."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import gguf
import pandas
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from .running import ROOT

COMMANDS = {
    "sentencepiece, protobuf": "explain -t mistral-v3 Unhappily",
    "GGUF": "encode -t tiny.gguf 'a b é'",
    "mistral-common": "encode -t mistral-v7 --chat --file request.json",
    "llama-models, tiktoken": """count -t llama-3 --chat --text '[{"role": "user", "content": "Hi"}]'""",
    "transformers": """count -t tiny.gguf --chat --text '[{"role": "user", "content": "a b"}]'""",
    "the readers": "lengths -t tokenizer.json -c sheet.xlsx -c plot.ipynb -c table.parquet -c project --workers 1",
    "fonttools": "vocab -t tokenizer.json --script Latin",
    "filelock, tokenizers": "train -c sample/en --algorithm words --vocab-size 50 -o words.json --force",
    "rapidfuzz": "leaderboard --search lama-4",
}
HARMONY = "encode -t gpt-oss --chat --file request.json"
"""This command needs the mirror, because openai-harmony works only with OpenAI's vocabulary."""


def check_versions(installed: list[dict[str, str]], python_version: str) -> None:
    """Check that every dependency was installed at its floor. A floor that cannot be installed would go untested."""
    versions = {canonicalize_name(package["name"]): Version(package["version"]) for package in installed}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    for wanted in map(Requirement, [*project["dependencies"], *extras["cluster"], *extras["mcp"]]):
        if not wanted.marker or wanted.marker.evaluate({"python_version": python_version}):
            floors = [Version(bound.version) for bound in wanted.specifier if bound.operator == ">="]
            oldest = versions[canonicalize_name(wanted.name)]
            assert floors == [oldest], f"The oldest {wanted.name} that installs is {oldest}. Make that its floor."


def compare_commands(python: Path, scratch: Path, environment: dict[str, str]) -> None:
    """Check that each command prints the same under `python`, which has the floors, as under this process's Python."""
    inputs = scratch / "inputs"
    _write_inputs(inputs)
    mirror = os.environ.get("TOKENLOUPE_MIRROR", "")
    variables = os.environ | environment | {"TOKENLOUPE_MIRROR": mirror}
    if not mirror:
        print("There is no mirror, so the oldest openai-harmony is not tried.")

    def answer(python: Path | str, line: str, **more: str) -> object:
        command = [python, "-m", "tokenloupe", *shlex.split(line), "--json"]
        ended = subprocess.run(command, cwd=inputs, env=variables | more, capture_output=True, text=True)
        assert ended.returncode == 0, f"{line}\n{ended.stderr}"
        return json.loads(ended.stdout)

    for subject, line in (COMMANDS | ({"openai-harmony": HARMONY} if mirror else {})).items():
        pinned = answer(sys.executable, line, TOKENLOUPE_HOME=str(scratch / "pinned"), PYTHONPYCACHEPREFIX="")
        assert pinned, line
        assert answer(python, line) == pinned, f"The floors give another result for {subject}: {line}"
    subprocess.run([python, "-m", "tokenloupe", "measure", "--help"], cwd=inputs, check=True, stdout=subprocess.DEVNULL)


def _write_inputs(folder: Path) -> None:
    shutil.copytree(ROOT / "tests" / "corpora" / "cases", folder)
    for name in ("request.json", "tokenizers/tokenizer.json"):
        shutil.copy(ROOT / "examples" / name, folder)
    pandas.DataFrame({"text": ["The train was late.", "It rained."]}).to_parquet(folder / "table.parquet")
    writer = gguf.GGUFWriter(folder / "tiny.gguf", "llama")
    writer.add_tokenizer_model("llama")
    writer.add_token_list(["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "a", "▁a"])
    writer.add_token_types([2, 3, 3, *[6] * 256, 1, 1, 1])
    writer.add_token_scores([0.0] * 262)
    writer.add_chat_template("{% for message in messages %}{{ message.content }}</s>{% endfor %}")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
