import { Refusal } from "./daemon.js";

/** @typedef {import("./text-view.js").TextView} TextView */

/** Find and replace, in one view at a time. The daemon does the searching, and the view draws the matches. */
export class FindBar {
  /** The edition of the text and selections that the count is about. */
  #counted = /** @type {number | undefined} */ (-1);
  /** @type {TextView} */
  #view;
  #form;

  /**
   * @param {HTMLFormElement} form
   * @param {TextView} view
   */
  constructor(form, view) {
    this.#form = form;
    this.#view = view;
    form.addEventListener("input", (event) => event.target === this.#field("text") || this.#find(true));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#perform(event.submitter?.getAttribute("name") ?? "findNext");
    });
    form.addEventListener("keydown", (event) => this.#press(event));
  }

  focus() {
    this.#field("query").focus({ preventScroll: true });
    this.#field("query").select();
  }

  /**
   * Takes the search along to another view.
   * @param {TextView} view
   */
  turnTo(view) {
    if (view === this.#view) return;
    const earlier = this.#view;
    this.#view = view;
    if (!this.#field("query").value) return;
    earlier.send("caret/find", { query: null });
    this.#find(false);
  }

  /**
   * Counts again if the view has changed.
   * @param {TextView} view
   */
  async refresh(view) {
    const { state } = view;
    if (view !== this.#view || !state || state.edition === this.#counted || this.#field("query").ariaInvalid) return;
    this.#counted = state.edition;
    if (!this.#field("query").value) return this.#say("");
    await this.#explaining(async () => {
      const { count, current } = await view.ask("caret/matches");
      this.#say(count === 0 ? "No match" : current === null ? `${count} found` : `${current + 1} of ${count}`);
    });
  }

  /** @param {boolean} select */
  async #find(select) {
    const view = this.#view;
    const query = this.#field("query");
    const options = ["regex", "ignoreCase", "wholeWord"].map((name) => [name, this.#field(name).checked]);
    this.#counted = -1;
    const isTaken = await this.#explaining(() =>
      view.send("caret/find", { query: query.value, select, ...Object.fromEntries(options) }),
    );
    query.ariaInvalid = isTaken ? null : "true";
    // The search before it must not stay, or Replace would go by that.
    if (!isTaken && view === this.#view) view.send("caret/find", { query: null });
  }

  /** @param {string} name of the button */
  async #perform(name) {
    const [view, text] = [this.#view, this.#field("text").value];
    if (name.startsWith("find")) await this.#explaining(() => view.send("caret/command", { command: name }));
    else await this.#explaining(() => view.send("caret/replaceMatches", { text, all: name === "replaceAll" }));
  }

  /**
   * Shows why the daemon refused, such as a bad pattern, and says whether it did not.
   * @param {() => Promise<unknown>} task
   */
  async #explaining(task) {
    try {
      await task();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#say(error.message);
      return false;
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isEnter = event.key === "Enter";
    if (event.isComposing) return;
    if (event.key === "Escape") this.#view.keys.focus();
    else if (isEnter && event.target === this.#field("text")) this.#perform("replace");
    else if (isEnter && event.target === this.#field("query"))
      this.#perform(event.shiftKey ? "findPrevious" : "findNext");
    else return;
    event.preventDefault();
  }

  /** @param {string} message */
  #say(message) {
    if (this.#field("count").value !== message) this.#field("count").value = message;
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }
}
