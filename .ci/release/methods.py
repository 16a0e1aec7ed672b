"""methods.py RELEASED PRESENT CARETD: fails unless every method in the released protocol folder is still there."""

import json
import subprocess
import sys
from pathlib import Path

METHOD_NOT_FOUND = -32601
UNKNOWN = "caret/noSuchMethod"


def kinds(protocol: Path) -> dict[str, str]:
    """Each method's name, and whether it is a request, a notification, or the daemon's own message."""
    found = {}
    for entry in json.loads((protocol / "openrpc.json").read_text())["methods"]:
        file, key = entry["$ref"].split("#/methods/")
        method = json.loads((protocol / file).read_text())["methods"][key]
        taken = "request" if "result" in method else "notification"
        found[method["name"]] = "daemon's" if method.get("x-sender") == "daemon" else taken
    return found


def unknown(caretd: str, names: list[str]) -> list[str]:
    """Calls each method with no params. One that the daemon knows gives a result or some other error."""
    order = {"initialize": -1, "shutdown": 1, "exit": 2}
    names = sorted(names, key=lambda name: order.get(name, 0))
    requests = "".join(json.dumps({"jsonrpc": "2.0", "id": name, "method": name}) + "\n" for name in names)
    output = subprocess.run([caretd], input=requests, stdout=subprocess.PIPE, text=True, timeout=60, check=True).stdout
    answers = map(json.loads, output.splitlines())
    known = {answer.get("id") for answer in answers if answer.get("error", {}).get("code") != METHOD_NOT_FOUND}
    return [name for name in names if name not in known]


def main(released_folder: str, present_folder: str, caretd: str) -> None:
    released = kinds(Path(released_folder))
    # The tests hold the present list to what the daemon takes and sends.
    present = kinds(Path(present_folder))
    faults = [f"{name} is no longer listed as {kind}" for name, kind in released.items() if present.get(name) != kind]
    missing = unknown(caretd, [name for name, kind in released.items() if kind != "daemon's"] + [UNKNOWN])
    faults += [f"the daemon does not know {name}" for name in missing if name != UNKNOWN]
    if UNKNOWN not in missing:
        faults.append(f"the daemon takes even {UNKNOWN}, so calling a method proves nothing")
    if faults:
        sys.exit("\n".join(faults))
    print(f"all {len(released)} released methods are there")


if __name__ == "__main__":
    main(*sys.argv[1:])
