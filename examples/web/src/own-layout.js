import { Refusal } from "./daemon.js";
import { measure } from "./measuring.js";

/** @typedef {import("./measuring.js").Row} Row */

/**
 * Text in a proportional font. The browser lays it out and draws it, and the daemon is told of the rows and the caret,
 * so that keys and reveals go by them. It makes the same picture that `caret/rows` would, without the text.
 */
export class OwnLayout {
  isOwn = true;
  sheet = document.createElement("div");
  /** @type {Row[]} Those in sight, and a page on each side. */
  rows = [];
  /** @type {Map<number, Row[]>} By line, for the text and the width that are shown. */
  #measured = new Map();
  #shown = { lines: [""], width: -1 };
  #reported = "";
  #view;

  /** @param {import("./text-view.js").TextView} view */
  constructor(view) {
    this.#view = view;
    this.sheet.className = "sheet";
    this.sheet.ariaHidden = "true";
    view.host.append(this.sheet);
  }

  /**
   * @param {number | undefined} glidingTop
   * @param {Caret.State} state
   * @returns {Promise<Caret.Picture>}
   */
  async picture(glidingTop, state) {
    const { frame, lineHeight } = this.#view.viewport;
    const scrollTop = glidingTop ?? this.#view.viewport.scrollTop;
    this.#show(state.lines, frame, scrollTop);
    this.rows = this.#rowsBetween(scrollTop - frame.height, scrollTop + 2 * frame.height);
    const primary = state.selections[state.primary];
    const caret = this.#bar(primary.active, state.affinity);
    const onScreen = (/** @type {Caret.Rect} */ rect) => ({ ...rect, x: rect.x + frame.x, y: rect.y - scrollTop });
    const cover = (/** @type {Caret.Range[]} */ ranges) => ranges.flatMap((range) => this.#cover(range)).map(onScreen);
    const { start, end } = ordered(primary);
    const knob = lineHeight / 2;
    const handle = (/** @type {Caret.Rect} */ bar, /** @type {number} */ rise) =>
      onScreen({ x: bar.x - knob / 2, y: bar.y - rise, width: knob, height: lineHeight + knob });
    const others = state.selections.filter((one) => one !== primary && this.#measured.has(one.active.line));
    const [matches] = await Promise.all([this.#matches(), this.#report(state, caret)]);
    return {
      rows: [],
      caret: onScreen(caret),
      otherCarets: others.map(({ active }) => onScreen(this.#bar(active, state.affinity))),
      floatingCaret: null,
      highlights: cover(state.selections.map(ordered)),
      handles: isBefore(start, end)
        ? { start: handle(this.#bar(start), knob), end: handle(this.#bar(end, "upstream"), 0) }
        : null,
      marked: cover(state.markedRanges ?? []),
      misspellings: cover(this.#view.misspellings),
      matches: cover(matches),
      views: [],
      colors: this.#view.colors,
      controlsHidden: false,
      lineHeight,
      scrollTop,
      contentHeight: this.sheet.offsetHeight,
    };
  }

  /**
   * The params that tell `caret/pointer` what is under a point.
   * @param {Caret.Point} point
   * @param {Caret.Press} press
   */
  locate(point, { gesture, clicks = 1 }) {
    const { frame, lineHeight, scrollTop } = this.#view.viewport;
    // A finger on a handle's knob is beside its row.
    const grip = gesture === "startHandle" ? 0.75 : gesture === "endHandle" ? -0.75 : 0;
    const [x, y] = [point.x - frame.x, point.y + scrollTop + grip * lineHeight];
    const row = this.rows.findLast((row) => row.y <= y) ?? this.rows[0];
    if (!row) return { position: { line: 0, character: 0 } };
    const nearest = row.stops.reduce((a, b) => (Math.abs(b.x - x) < Math.abs(a.x - x) ? b : a));
    const under = clicks > 1 ? row.cells.find(({ left, right }) => left <= x && x < right) : undefined;
    const character = under?.start ?? nearest.character;
    return { position: { line: row.line, character }, affinity: character === row.end ? "upstream" : "downstream" };
  }

  /**
   * @param {string[]} lines
   * @param {Caret.Rect} frame
   * @param {number} scrollTop
   */
  #show(lines, { x, width }, scrollTop) {
    const lineHeight = `${this.#view.viewport.lineHeight}px`;
    Object.assign(this.sheet.style, { left: `${x}px`, top: `${-scrollTop}px`, width: `${width}px`, lineHeight });
    if (lines !== this.#shown.lines || width !== this.#shown.width) this.#measured.clear();
    if (lines !== this.#shown.lines) {
      this.sheet.replaceChildren();
      for (const line of lines) {
        const above = this.sheet.lastElementChild?.matches(":dir(rtl)") ? "rtl" : "ltr";
        const paragraph = this.sheet.appendChild(document.createElement("div"));
        paragraph.dir = line.trim() ? "auto" : above;
        paragraph.textContent = line;
      }
    }
    this.#shown = { lines, width };
  }

  /** @param {number} line */
  #rowsOf(line) {
    const paragraph = /** @type {HTMLElement} */ (this.sheet.children[line]);
    const rows = this.#measured.get(line) ?? measure(paragraph, line, this.#view.viewport.lineHeight);
    this.#measured.set(line, rows);
    return rows;
  }

  /**
   * @param {number} top
   * @param {number} bottom
   */
  #rowsBetween(top, bottom) {
    return /** @type {HTMLElement[]} */ ([...this.sheet.children])
      .flatMap(({ offsetTop: y, offsetHeight }, line) =>
        y < bottom && y + offsetHeight > top ? this.#rowsOf(line) : [],
      )
      .filter(({ y }) => y >= top && y < bottom);
  }

  /**
   * A caret, in the content's space.
   * @param {Caret.Position} position
   * @param {string} [affinity]
   */
  #bar({ line, character }, affinity) {
    const rows = this.#rowsOf(line);
    const row = rows.find(({ end }) => character < end || (character === end && affinity)) ?? rows[rows.length - 1];
    const { x } = row.stops.findLast((stop) => stop.character <= character) ?? row.stops[0];
    return { x, y: row.y, width: 2, height: this.#view.viewport.lineHeight };
  }

  /**
   * One rectangle for each unbroken stretch that `range` covers on a row, in the content's space.
   * @param {Caret.Range} range
   */
  #cover({ start, end }) {
    const height = this.#view.viewport.lineHeight;
    return this.rows.flatMap(({ line, y, cells, stops, ...row }) => {
      if (line < start.line || line > end.line) return [];
      const holds = (/** @type {number} */ character) =>
        !isBefore({ line, character }, start) && isBefore({ line, character }, end);
      const spans = cells.filter((cell) => holds(cell.start)).map(({ left, right }) => [left, right]);
      // A line break is as wide as a space.
      const left = stops[stops.length - 1].x - (row.isRightToLeft ? height / 5 : 0);
      if (row.isLast && holds(row.end)) spans.push([left, left + height / 5]);
      /** @type {Caret.Rect[]} */
      const rects = [];
      for (const [x, right] of spans.sort((a, b) => a[0] - b[0])) {
        const last = rects.at(-1);
        if (last && x < last.x + last.width + 0.5) last.width = Math.max(last.width, right - last.x);
        else rects.push({ x, y, width: right - x, height });
      }
      return rects;
    });
  }

  async #matches() {
    const [first, last] = [this.rows[0], this.rows.at(-1)];
    if (!first || !last) return [];
    const range = { start: rangeOf(first).start, end: rangeOf(last).end };
    try {
      return (await this.#view.ask("caret/matches", { range })).matches;
    } catch (error) {
      // The pattern ran away, which the find bar says.
      if (error instanceof Refusal && error.reason === "tooLarge") return [];
      throw error;
    }
  }

  /**
   * Measures of a text or a caret that has changed since are of no use.
   * @param {Caret.State} state
   * @param {Caret.Rect} caret
   */
  async #report(state, caret) {
    if (!this.#view.isCurrent(state)) return void this.#view.redraw();
    const contentSize = { width: this.#shown.width, height: this.sheet.offsetHeight };
    const reported = JSON.stringify([state.edition, contentSize, this.rows[0]?.y, this.rows.length]);
    if (reported === this.#reported) return;
    this.#reported = reported;
    const rows = this.rows.map((row) => ({ ...rangeOf(row), stops: row.stops }));
    await Promise.all([
      // The browser may know a newer Unicode, and so find a grapheme where the daemon finds none.
      this.#view
        .ask("caret/setRows", { rows })
        .catch(() => this.#view.ask("caret/setRows", { rows: this.rows.map(rangeOf) })),
      this.#view.ask("caret/setLayout", { caret: { ...caret, x: 0, width: 0 }, contentSize }),
    ]);
  }
}

/**
 * @param {Caret.Position} a
 * @param {Caret.Position} b
 */
const isBefore = (a, b) => a.line < b.line || (a.line === b.line && a.character < b.character);

/** @param {Caret.Selection} selection */
const ordered = ({ anchor, active }) =>
  isBefore(active, anchor) ? { start: active, end: anchor } : { start: anchor, end: active };

/** @param {Row} row */
const rangeOf = ({ line, start, end }) => ({ start: { line, character: start }, end: { line, character: end } });
