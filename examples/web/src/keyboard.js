/** A key is a letter, or one of `NAMED`. */
const ROWS = ["q w e r t y u i o p", "a s d f g h j k l", "shift z x c v b n m backspace", "done , space . enter"];
/** @type {Record<string, string>} */
const NAMED = { shift: "⇧", backspace: "⌫", done: "done", space: "space", enter: "return" };
/** How far a finger slides on the space bar, in points, before that becomes a trackpad. */
const SLOP = 8;

/**
 * Fills `host` with the keys of an on-screen keyboard.
 * @param {HTMLElement} host
 * @param {{ type: (text: string) => void, press: (key: string) => void, done: () => void,
 *   float: (phase: string, point: Caret.Point) => void }} target
 */
export function buildKeyboard(host, target) {
  /** @param {string} key */
  function strike(key) {
    const isShifted = host.classList.contains("shifted");
    host.classList.toggle("shifted", key === "shift" && !isShifted);
    if (key === "done") target.done();
    else if (key === "backspace" || key === "enter") target.press(key);
    else if (key === "space") target.type(" ");
    else if (key !== "shift") target.type(isShifted ? key.toUpperCase() : key);
  }

  // A key must not take the focus from the field.
  host.addEventListener("mousedown", (event) => event.preventDefault());
  for (const keys of ROWS) {
    const row = host.appendChild(document.createElement("div"));
    for (const key of keys.split(" ")) {
      const button = row.appendChild(document.createElement("button"));
      button.textContent = NAMED[key] ?? key;
      button.className = key in NAMED ? "named" : "letter";
      button.dataset.key = key;
      button.tabIndex = -1;
      if (key === "space") makeTrackpad(button, host, target.float);
      button.addEventListener("click", () => strike(key));
    }
  }
}

/**
 * A finger that slides from `key` moves a floating cursor, and types nothing.
 * @param {HTMLElement} key
 * @param {HTMLElement} host
 * @param {(phase: string, point: Caret.Point) => void} float
 */
function makeTrackpad(key, host, float) {
  /** @type {Caret.Point | null} */
  let start = null;
  let hasSlid = false;
  key.addEventListener("pointerdown", ({ x, y, pointerId }) => {
    [start, hasSlid] = [{ x, y }, false];
    key.setPointerCapture(pointerId);
  });
  key.addEventListener("pointermove", ({ x, y }) => {
    if (!start || (!hasSlid && Math.hypot(x - start.x, y - start.y) < SLOP)) return;
    if (!hasSlid) float("begin", start);
    hasSlid = true;
    host.classList.add("trackpad");
    float("update", { x, y });
  });
  for (const [type, phase] of Object.entries({ pointerup: "end", pointercancel: "cancel" })) {
    key.addEventListener(type, () => {
      if (start && hasSlid) float(phase, start);
      start = null;
      host.classList.remove("trackpad");
    });
  }
  key.addEventListener("click", (event) => hasSlid && event.detail > 0 && event.stopImmediatePropagation());
}
