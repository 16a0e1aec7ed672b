"use strict";
const vscode = require("vscode");
const { fromRange } = require("./edits");

/** A document's breakpoints, which the daemon carries as the marks of a view that no editor shows. */
class Marks {
  name = "marks";
  isStale = false;

  #buffer;
  /** @type {string[]} */
  #breakpointNames = [];
  #isDisplaced = false;

  /** @param {import("./buffer").Buffer} buffer */
  constructor(buffer) {
    this.#buffer = buffer;
  }

  reportBreakpoints() {
    const { document } = this.#buffer;
    const breakpoints = this.#breakpoints();
    if (!this.#buffer.isInStep || breakpoints.length + this.#breakpointNames.length === 0) return;
    /** @type {Record<string, Caret.Range | null>} */
    const marks = Object.fromEntries(this.#breakpointNames.map((name) => [name, null]));
    for (const { id, location } of breakpoints) {
      const line = document.lineAt(Math.min(location.range.start.line, document.lineCount - 1));
      const start = { line: line.lineNumber, character: line.firstNonWhitespaceCharacterIndex };
      marks[id] = fromRange({ start, end: start });
    }
    this.#breakpointNames = breakpoints.map(({ id }) => id);
    this.#buffer.request("caret/setMarks", { view: this.name, marks });
  }

  displace() {
    this.#isDisplaced = this.#breakpointNames.length > 0;
    this.isStale ||= this.#isDisplaced;
  }

  /** @param {Caret.View} state */
  place({ marks }) {
    if (!this.#isDisplaced) return;
    this.#isDisplaced = false;
    const astray = this.#breakpoints().filter(
      ({ id, location }) => marks[id] && marks[id].start.line !== location.range.start.line,
    );
    if (astray.length === 0) return;
    vscode.debug.removeBreakpoints(astray);
    vscode.debug.addBreakpoints(
      astray.map(({ id, location, enabled, condition, hitCondition, logMessage }) => {
        const moved = new vscode.Location(location.uri, new vscode.Position(marks[id].start.line, 0));
        return new vscode.SourceBreakpoint(moved, enabled, condition, hitCondition, logMessage);
      }),
    );
  }

  #breakpoints() {
    return vscode.debug.breakpoints
      .filter((breakpoint) => breakpoint instanceof vscode.SourceBreakpoint)
      .filter(({ location }) => location.uri.toString() === this.#buffer.uri);
  }
}

module.exports = { Marks };
