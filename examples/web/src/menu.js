/** A view's edit menu. The daemon says what is in it, and performs it. */
export class Menu {
  element = document.createElement("div");
  /** Counts the requests to open and close, so that a late answer opens nothing. */
  #turn = 0;
  #view;

  /** @param {import("./text-view.js").TextView} view */
  constructor(view) {
    this.#view = view;
    const menu = this.element;
    menu.className = "menu";
    menu.hidden = true;
    menu.addEventListener("mousedown", (event) => event.preventDefault());
    menu.addEventListener("contextmenu", (event) => event.preventDefault());
    menu.addEventListener("keydown", (event) => this.#press(event));
    addEventListener("pointerdown", (event) => event.composedPath().includes(menu) || this.close(), true);
    document.body.append(menu);
    view.ask("caret/configureMenu", { remove: ["lookUp", "share"] });
  }

  get hasFocus() {
    return this.element.contains(document.activeElement);
  }

  /**
   * @param {"mouse" | "touch" | "keys"} by
   * @param {Caret.Point} [point] where on the canvas, by default at the caret
   */
  async open(by, point) {
    const turn = ++this.#turn;
    const { items } = await this.#view.inTurn(() => this.#view.ask("caret/editMenu"));
    await this.#view.redraw();
    if (turn !== this.#turn || items.length === 0) return;
    // Corrections come first, as they are what the user is after.
    const sorted = items.toSorted((a, b) => Number(b.action === "replace") - Number(a.action === "replace"));
    const buttons = sorted.map((item) => {
      const button = Object.assign(document.createElement("button"), { textContent: item.title, role: "menuitem" });
      button.className = item.action;
      button.addEventListener("click", () => this.#perform(item, point));
      return button;
    });
    this.element.classList.toggle("across", by === "touch");
    this.#show("menu", buttons, point);
    // Under a finger the field keeps the focus, so that the keyboard stays up.
    if (by !== "touch") buttons[0].focus({ preventScroll: true });
  }

  close() {
    this.#turn += 1;
    if (this.hasFocus) this.#view.keys.focus();
    this.element.hidden = true;
  }

  /**
   * @param {"menu" | "status"} role
   * @param {HTMLElement[]} children
   * @param {Caret.Point} [point]
   */
  #show(role, children, point) {
    const menu = this.element;
    Object.assign(menu, { role, ariaLabel: role === "menu" ? "Edit" : "Definition", hidden: false });
    Object.assign(menu.style, { left: "0", top: "0" });
    menu.replaceChildren(...children);
    const box = this.#view.canvas.getBoundingClientRect();
    const { caret = new DOMRect(), highlights = [] } = this.#view.picture ?? {};
    const first = highlights[0] ?? caret;
    // Clear of the selection and its handles: above them if there is room, and else below.
    const above = box.y + Math.max(0, first.y) - menu.offsetHeight - 14;
    const below = box.y + caret.y + caret.height + 14;
    const x = point ? box.x + point.x : box.x + first.x + (first.width - menu.offsetWidth) / 2;
    const y = point ? box.y + point.y : above > 0 ? above : below;
    menu.style.left = `${Math.max(4, Math.min(x, innerWidth - menu.offsetWidth - 4)) + scrollX}px`;
    menu.style.top = `${Math.max(4, Math.min(y, innerHeight - menu.offsetHeight - 4)) + scrollY}px`;
  }

  /**
   * @param {Caret.MenuItem} item
   * @param {Caret.Point} [point]
   */
  async #perform({ action, text }, point) {
    const by = this.hasFocus ? "keys" : "touch";
    this.close();
    if (action === "cut" || action === "copy") return this.#view.keys.copy(action);
    const given = action === "paste" ? await navigator.clipboard.readText() : text;
    if (action === "paste" && !given) return;
    const { definitions } = await this.#view.input("caret/performAction", { action, text: given });
    if (by === "touch" && action.startsWith("select")) return this.open(by);
    if (!definitions) return;
    const lines = definitions.slice(0, 3).map(({ lemma, partOfSpeech, senses }) =>
      Object.assign(document.createElement("p"), {
        textContent: `${lemma} (${partOfSpeech}): ${senses[0].definition}`,
      }),
    );
    this.element.classList.remove("across");
    this.#show("status", lines, point);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const buttons = [...this.element.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const index = buttons.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    if (step) buttons.at((index + step) % buttons.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") this.close();
    else return;
    event.preventDefault();
  }
}
