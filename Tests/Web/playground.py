"""The playground in Chromium, touched through the browser's own input pipeline."""

import os
import time

PATIENCE = int(os.environ.get("WEB_PATIENCE", 60))

# The caret is in sight if its place on the screen belongs to its canvas, top and bottom, and has its colour.
SHOWS_CARET = """
  const { canvas, picture: { caret, colors } } = views[argument];
  const box = canvas.getBoundingClientRect();
  const x = caret.x + caret.width / 2;
  const [red, green, blue] = canvas.getContext("2d").getImageData(x, caret.y + caret.height / 2, 1, 1).data;
  return "#" + (1 << 24 | red << 16 | green << 8 | blue).toString(16).slice(1) === colors.caret
    && [caret.y + 1, caret.y + caret.height - 1]
      .every((y) => document.elementFromPoint(box.x + x, box.y + y) === canvas);
"""
# On a slow machine a tap would last long enough for a long press. That is the page's only timer.
HOLD_TIMERS = "{ const wait = setTimeout; window.setTimeout = (then, ms) => wait(then, window.timersRun ? ms : 1e9) }"
IS_IDLE = """
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return daemon.waiting.size === 0 && Object.values(views).every((view) => !view.drawing);
"""


class Playground:
    def __init__(self, page, address):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.set_default_timeout(1000 * PATIENCE)
        page.add_init_script(HOLD_TIMERS)
        page.goto(address)
        self.devtools = page.context.new_cdp_session(page)
        self.settle()

    def run(self, body, argument=None):
        """Runs the body of a function that sees the page's `views` and `daemon`."""
        opening = 'async (argument) => { const { views, daemon } = await import("./src/main.js");'
        return self.page.evaluate(opening + body + "}", argument)

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and not self.errors, f"waited for {what}: {self.errors}"
            self.page.wait_for_timeout(20)

    def settle(self):
        self.until(lambda: self.run(IS_IDLE), "the page to come to rest")

    def ask(self, view, method, **params):
        script = "return daemon.request(argument.method, { ...views[argument.view].name, ...argument.params })"
        return self.run(script, {"view": view, "method": f"caret/{method}", "params": params})

    def picture(self, view):
        return self.run("return views[argument].picture", view)

    def text(self, view):
        return self.ask(view, "text")["text"]

    def marked_up(self, view):
        """The text, with ‸ at a caret or ⟦ ⟧ around a selection. No sample has a character of two UTF-16 units."""
        text = self.text(view)
        lines = text.splitlines(keepends=True)
        ends = self.ask(view, "view")["selections"][0].values()
        start, end = sorted(len("".join(lines[: at["line"]])) + at["character"] for at in ends)
        return text[:start] + (f"⟦{text[start:end]}⟧" if start < end else "‸") + text[end:]

    def shows_caret(self, view):
        self.settle()
        return self.run(SHOWS_CARET, view)

    def box(self, view):
        return self.page.locator(f"#{view} canvas").bounding_box()

    def find(self, view, words):
        """Where `words` start on the screen."""
        box, picture = self.box(view), self.picture(view)
        row, run = next((row, run) for row in picture["rows"] for run in row["runs"] if words in run["text"])
        x = run["x"] + run["width"] * run["text"].index(words) / len(run["text"])
        return box["x"] + x + 1, box["y"] + row["y"] + picture["lineHeight"] / 2

    def end_knob(self, view):
        box, handle = self.box(view), self.picture(view)["handles"]["end"]
        return box["x"] + handle["x"] + handle["width"] / 2, box["y"] + handle["y"] + handle["height"] - 4

    def touch(self, phase, *fingers, at=None):
        """`phase` is Start, Move or End. The time `at` keeps a double tap quick on a slow machine."""
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(fingers)]
        event = {"type": f"touch{phase}", "touchPoints": points, "timestamp": at or time.time()}
        self.devtools.send("Input.dispatchTouchEvent", event)

    def tap(self, point, times=1):
        now = time.time()
        for step in range(times):
            self.touch("Start", point, at=now + 0.1 * step)
            self.touch("End", at=now + 0.1 * step + 0.05)
        self.settle()

    def press(self, selector):
        self.page.tap(selector)
        self.settle()

    def compose(self, text):
        self.devtools.send(
            "Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
        )
        self.settle()

    def commit(self, text):
        self.devtools.send("Input.insertText", {"text": text})
        self.settle()
