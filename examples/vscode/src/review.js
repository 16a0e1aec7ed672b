"use strict";
// The commands that go through hunks. The daemon finds the one that is meant.
const vscode = require("vscode");
const { compare } = require("./comparing");
const { edited, fromPosition, toRange } = require("./edits");

/** @typedef {import("./commands").Target} Target */

/**
 * Makes a command that acts on one hunk: that with the id given, or else the one that the daemon finds from the cursor.
 * @param {(target: Target, hunk: Caret.Hunk) => unknown} action
 * @param {{ direction?: "next" | "previous", kinds?: string[] }} search
 */
const onHunk =
  (action, search = {}) =>
  async (/** @type {Target} */ target, /** @type {unknown} */ id) => {
    const { buffer, editor } = target;
    await buffer.settled();
    const found =
      typeof id === "number"
        ? (await buffer.ask("caret/hunks", {}))?.hunks.find((hunk) => hunk.id === id)
        : await buffer.ask("caret/findHunk", { position: fromPosition(editor.selection.active), ...search });
    return found && action(target, found);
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

/** @type {(use: "current" | "other") => (target: Target, id: unknown) => Promise<unknown>} */
const resolveOnLine =
  (use) =>
  async ({ buffer, editor }, id) => {
    await buffer.settled();
    const which = typeof id === "number" ? { id } : { position: fromPosition(editor.selection.active) };
    return buffer.ask("caret/resolveHunk", { ...which, use });
  };

/** @type {(target: Target, hunk: Caret.Hunk) => unknown} */
const visit = ({ editor }, { range }) => {
  const { start } = toRange(range);
  editor.selections = [new vscode.Selection(start, start)];
  editor.revealRange(new vscode.Range(start, start));
  return vscode.commands.executeCommand("editor.action.showHover", { focus: "noAutoFocus" });
};

const CONFLICTS = { kinds: ["conflict"] };

/** @type {Record<string, (target: Target, argument: unknown) => unknown>} */
const reviewCommands = {
  nextHunk: onHunk(visit, { direction: "next" }),
  previousHunk: onHunk(visit, { direction: "previous" }),
  showHunk: onHunk(show),
  keepHunk: resolveOnLine("current"),
  takeBackHunk: resolveOnLine("other"),
  keepAllHunks: ({ buffer }) => buffer.ask("caret/resolveAllHunks", { use: "current", kinds: ["change"] }),
  showConflict: onHunk(show, CONFLICTS),
  takeConflict: onHunk(resolve("other"), CONFLICTS),
  dismissConflict: onHunk(resolve("current"), CONFLICTS),
};

module.exports = { reviewCommands };
