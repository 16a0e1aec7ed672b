/** A key is a letter, or one of `NAMED`. */
const ROWS = ["q w e r t y u i o p", "a s d f g h j k l", "shift z x c v b n m backspace", "done , space . enter"];
/** @type {Record<string, string>} */
const NAMED = { shift: "⇧", backspace: "⌫", done: "done", space: "space", enter: "return" };

/**
 * Fills `host` with the keys of an on-screen keyboard.
 * @param {HTMLElement} host
 * @param {{ type: (text: string) => void, press: (key: string) => void, done: () => void }} target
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
      button.addEventListener("click", () => strike(key));
    }
  }
}
