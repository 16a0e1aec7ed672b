"use strict";
const vscode = require("vscode");
const { fromRange, toRange } = require("./edits");

/** Characters of the incoming text that are shown in the line; Show Conflict has all of it. */
const PREVIEW_LENGTH = 60;

const conflictStyle = vscode.window.createTextEditorDecorationType({
  backgroundColor: new vscode.ThemeColor("caretd.conflictBackground"),
  overviewRulerColor: new vscode.ThemeColor("editorWarning.foreground"),
  after: { color: new vscode.ThemeColor("editorWarning.foreground"), margin: "0 1ch" },
});

const conflictActions = new vscode.MarkdownString(
  "caretd kept your text. [Show](command:caretd.showConflict) · [Take](command:caretd.takeConflict) · " +
    "[Dismiss](command:caretd.dismissConflict) the incoming one.",
);
conflictActions.isTrusted = true;

let conflictCount = 0;

/** A document's conflicts and breakpoints, which the daemon carries as the marks of a view that no editor shows. */
class Marks {
  name = "marks";
  isStale = false;
  /** @type {Map<string, Caret.Conflict>} By the mark's name. Ranges are as of the last `place`. */
  conflicts = new Map();

  #buffer;
  /** @type {string[]} */
  #breakpointNames = [];
  #isDisplaced = false;

  /** @param {import("./buffer").Buffer} buffer */
  constructor(buffer) {
    this.#buffer = buffer;
  }

  /** Marks do not outlive a connection, and a conflict whose place is unknown cannot be taken. */
  introduce() {
    for (const name of [...this.conflicts.keys()]) this.removeConflict(name);
    this.reportBreakpoints();
  }

  /** @param {Caret.Conflict[]} conflicts */
  addConflicts(conflicts) {
    const named = conflicts.map((conflict) => /** @type {const} */ ([`conflict ${++conflictCount}`, conflict]));
    for (const [name, conflict] of named) this.conflicts.set(name, conflict);
    const marks = Object.fromEntries(named.map(([name, { range }]) => [name, range]));
    this.#buffer.request("caret/setMarks", { view: this.name, marks });
    this.isStale = true;
    this.#buffer.host.changed();
  }

  /** @param {string} name */
  removeConflict(name) {
    this.conflicts.delete(name);
    this.#buffer.request("caret/setMarks", { view: this.name, marks: { [name]: null } });
    this.isStale = true;
    this.#buffer.host.changed();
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
    this.isStale ||= this.#isDisplaced || this.conflicts.size > 0;
  }

  /** @param {Caret.View} state */
  place({ marks }) {
    const decorations = [...this.conflicts].map(([name, conflict]) => {
      conflict.range = marks[name] ?? conflict.range;
      const preview = conflict.incoming.replace(/\s+/g, " ").trim();
      const contentText = `⇐ ${preview.length > PREVIEW_LENGTH ? `${preview.slice(0, PREVIEW_LENGTH)}…` : preview || "(removed)"}`;
      return {
        range: toRange(conflict.range),
        hoverMessage: conflictActions,
        renderOptions: { after: { contentText } },
      };
    });
    for (const view of this.#buffer.views) view.editor?.setDecorations(conflictStyle, decorations);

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
