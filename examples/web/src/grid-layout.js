/** Text on a grid of columns. The daemon lays it out, and knows what is under a point. */
export class GridLayout {
  isOwn = false;
  #view;

  /** @param {import("./text-view.js").TextView} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {number | undefined} scrollTop */
  picture(scrollTop) {
    return this.#view.ask("caret/rows", { scrollTop });
  }

  /**
   * The params that tell `caret/pointer` where a point is.
   * @param {Caret.Point} point
   */
  locate(point) {
    return { point };
  }
}
