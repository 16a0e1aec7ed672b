"""The set-ups that docs/agents.md gives."""

import re

from driver import ROOT


def _block(agent: str, language: str) -> str:
    section = (ROOT / "docs/agents.md").read_text().split(f"\n### {agent}\n")[1].split("\n##")[0]
    return re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]


def mcp_arguments(agent: str) -> list[str]:
    """Those of the agent's command that adds the server."""
    return _block(agent, "sh").split()[1:]


def mcp_approval(agent: str) -> str:
    return _block(agent, "toml")


def hook_settings(agent: str) -> str:
    return _block(agent, "json")
