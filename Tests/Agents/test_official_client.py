"""`caretd mcp` through the Model Context Protocol's own Python client, in both eras."""

import asyncio
import json

import mcp
import pytest
from caret_client import Client
from stage import Stage

CODE = "def area(w, h):\n    return w * h\n\n\ndef greet(name):\n    print(name)\n"


async def converse(stage: Stage, person: Client, mode: str, version: str) -> None:
    file = stage.file(CODE, "a.py")
    uri = file.as_uri()
    person.open_picture(uri, CODE.replace("* h", "* h‸"))
    person.request("caret/command", uri=uri, command="insertText", text=" * 2")
    server = mcp.StdioServerParameters(command=str(stage.caretd), args=["mcp"], env=stage.environment, cwd=file.parent)
    async with mcp.Client(server, mode=mode, client_info=mcp.Implementation(name="robot", version="1")) as agent:

        async def call(tool: str, fails: bool = False, **arguments: object) -> str:
            result = await agent.call_tool(tool, arguments)
            assert result.is_error == fails, result
            return result.content[0].text

        assert agent.protocol_version == version
        names = [tool.name for tool in (await agent.list_tools()).tools]
        assert names == ["read", "edit", "write", "changes", "editors", "reveal"]
        assert "2\t    return w * h * 2\n" in await call("read", path="a.py")
        person.request("caret/command", uri=uri, command="insertText", text="0")
        assert "\n+    return w * h * 20\n" in await call("changes", path="a.py")
        await call("edit", path="a.py", old="greet", new="welcome")
        assert person.picture(uri) == CODE.replace("* h", "* h * 20‸").replace("greet", "welcome")
        assert file.read_text() == CODE.replace("greet", "welcome")
        assert await call("editors") == "a.py (unsaved)\n  python: caret on line 2"
        await call("write", path="new/b.txt", text="b\n")
        assert (stage.project / "new/b.txt").read_text() == "b\n"
        assert "outside" in await call("reveal", fails=True, path="../bin/caretd", line=1)
    assert json.loads(stage.run(stage.caretd, "log", "--json", file))["entries"][0]["author"] == "robot"


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_an_agent_works_beside_a_person(stage, mode, version):
    variables = [f"{name}={value}" for name, value in stage.environment.items()]
    with Client(["env", "-i", *variables, str(stage.caretd), "connect"]) as person:
        asyncio.run(converse(stage, person, mode, version))
