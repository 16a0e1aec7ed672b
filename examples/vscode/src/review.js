"use strict";
// The commands that go through hunks. Each asks the daemon for the present ones.
const vscode = require("vscode");
const { compare } = require("./comparing");
const { edited, toRange } = require("./edits");
const { extent } = require("./hunks");

/** @typedef {import("./commands").Target} Target */

/** @param {string} text */
const tell = (text) => vscode.window.setStatusBarMessage(`caretd has ${text}`, 3000);

/**
 * Makes a command that acts on one hunk: that with the id given, or else the one on the cursor's line. A conflict comes
 * first, and with `kind` may be anywhere.
 * @param {(target: Target, hunk: Caret.Hunk) => unknown} action
 * @param {"conflict"} [kind]
 */
const onHunk = (action, kind) => async (/** @type {Target} */ target, /** @type {unknown} */ id) => {
  const { document, selection } = target.editor;
  const hunks = (await target.buffer.ask("caret/hunks", {}))?.hunks ?? [];
  const caret = selection.active;
  const distance = (/** @type {Caret.Hunk} */ { range }) =>
    Math.max(
      0,
      document.offsetAt(toRange(range).start) - document.offsetAt(caret),
      document.offsetAt(caret) - document.offsetAt(toRange(range).end),
    );
  const found = hunks
    .filter((hunk) => {
      if (typeof id === "number") return hunk.id === id;
      const { start, end } = extent(document, hunk);
      return kind ? hunk.kind === kind : start.line <= caret.line && caret.line <= end.line;
    })
    .sort((a, b) => Number(b.kind === "conflict") - Number(a.kind === "conflict") || distance(a) - distance(b))
    .at(0);
  return found ? action(target, found) : tell(`no ${kind ?? "hunk"} here`);
};

/** @type {(target: Target, hunk: Caret.Hunk) => unknown} */
const show = ({ editor: { document } }, { kind, range, other }) =>
  compare(document, {
    title: kind === "conflict" ? "incoming ↔ yours" : "before ↔ now",
    left: edited(document, [{ range, newText: other }]),
    selection: toRange(range),
  });

/** @type {(use: "current" | "other") => (target: Target, hunk: Caret.Hunk) => unknown} */
const resolve = (use) => (target, hunk) => target.buffer.ask("caret/resolveHunk", { id: hunk.id, use });

/**
 * Goes to the nearest hunk in that direction, around the end if need be, and shows its other text.
 * @param {1 | -1} direction
 */
const move = (direction) => async (/** @type {Target} */ target) => {
  const { buffer, editor } = target;
  const starts = ((await buffer.ask("caret/hunks", {}))?.hunks ?? []).map(({ range }) => toRange(range).start);
  if (direction < 0) starts.reverse();
  const start = starts.find((each) => direction * each.compareTo(editor.selection.active) > 0) ?? starts.at(0);
  if (!start) return tell("no hunk in this file");
  editor.selections = [new vscode.Selection(start, start)];
  editor.revealRange(new vscode.Range(start, start));
  return vscode.commands.executeCommand("editor.action.showHover", { focus: "noAutoFocus" });
};

/** @type {Record<string, (target: Target, argument: unknown) => unknown>} */
const reviewCommands = {
  nextHunk: move(1),
  previousHunk: move(-1),
  showHunk: onHunk(show),
  keepHunk: onHunk(resolve("current")),
  takeBackHunk: onHunk(resolve("other")),
  keepAllHunks: ({ buffer }) => buffer.ask("caret/resolveAllHunks", { use: "current", kinds: ["change"] }),
  showConflict: onHunk(show, "conflict"),
  takeConflict: onHunk(resolve("other"), "conflict"),
  dismissConflict: onHunk(resolve("current"), "conflict"),
};

module.exports = { reviewCommands };
