"""As much of two streaming APIs as a scripted model needs."""

import itertools
import json
import uuid
from collections.abc import Callable

from scripted_model import Call


def _after_last(items: list[dict], is_models: Callable[[dict], bool]) -> list[dict]:
    return list(itertools.takewhile(lambda item: not is_models(item), reversed(items)))[::-1]


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"


class Messages:
    """Anthropic's, for Claude Code."""

    path = "/v1/messages"

    def news(self, request: dict) -> list | None:
        if not request.get("tools"):
            return None
        return _after_last(request["messages"], lambda message: message["role"] == "assistant")

    def events(self, call: Call) -> list[dict]:
        if call:
            block = {"type": "tool_use", "id": _new_id("toolu"), "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": "script", "content": []}
        return [
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        ]


class Responses:
    """OpenAI's, for Codex. A tool is named NAME or NAMESPACE.NAME, and its input may be free text."""

    path = "/v1/responses"

    def news(self, request: dict) -> list | None:
        return _after_last(request["input"], lambda item: item.get("type") in ("function_call", "custom_tool_call"))

    def events(self, call: Call) -> list[dict]:
        if call:
            namespace, _, name = call[0].rpartition(".")
            item = {"call_id": _new_id("call"), "name": name} | ({"namespace": namespace} if namespace else {})
            if isinstance(call[1], str):
                item |= {"type": "custom_tool_call", "input": call[1]}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(call[1])}
        else:
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        response = {"id": _new_id("resp")}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]
