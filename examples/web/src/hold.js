/** One press, from `down` to `up`: it drags, and autoscrolls while it lies beyond an edge. */
export class Hold {
  #isOver = false;
  #point;
  #press;
  #view;

  /**
   * @param {import("./text-view.js").TextView} view
   * @param {Caret.Point} point
   * @param {Caret.Press} press
   */
  constructor(view, point, press) {
    this.#view = view;
    this.#point = point;
    this.#press = press;
    this.#send({ phase: "down", ...view.layout.locate(point, press), ...press });
    this.#autoscroll();
  }

  /** @param {Caret.Point} point */
  moveTo(point) {
    this.#point = point;
    if (!this.#isOutside) this.#drag(point);
  }

  /** @param {"up" | "cancel"} phase */
  async end(phase) {
    this.#isOver = true;
    await this.#send({ phase });
    this.#view.onInput({});
  }

  get #isOutside() {
    const { x, y } = this.#point;
    const { width, height } = this.#view.viewport;
    return this.#view.isSingleLine ? x < 0 || x > width : y < 0 || y > height;
  }

  async #autoscroll() {
    let last = performance.now();
    while (!this.#isOver) {
      await new Promise(requestAnimationFrame);
      const elapsedMs = Math.min(performance.now() - last, 100);
      last = performance.now();
      if (this.#isOver || !this.#isOutside) continue;
      const point = this.#point;
      const { scrolled } = await this.#view.send("caret/autoscroll", { point, elapsedMs });
      // At the end of the text there is nothing left to scroll, but maybe more to select.
      if (!scrolled && !this.#isOver) await this.#drag(this.#point);
      // The daemon takes the selection along only over rows that it has laid out.
      if (scrolled && !this.#isOver && this.#view.layout.isOwn) {
        const { height, lineHeight } = this.#view.viewport;
        await this.#drag({ x: point.x, y: point.y < 0 ? 2 * lineHeight : height - 2 * lineHeight });
      }
    }
  }

  /** @param {Caret.Point} point */
  #drag(point) {
    return this.#send({ phase: "drag", ...this.#view.layout.locate(point, this.#press) });
  }

  /** @param {object} params */
  async #send(params) {
    const answer = await this.#view.inTurn(() => this.#view.send("caret/pointer", params));
    this.#view.showsLoupe = "loupe" in answer;
  }
}
