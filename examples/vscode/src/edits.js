"use strict";
const vscode = require("vscode");

/** In longer texts (UTF-16 units) edits are applied as they came, and the caret is put right afterwards. */
const PIN_LIMIT = 1 << 20;
/** VS Code turns more edits than this into one, and a caret inside that one keeps its offset instead of its text. */
const EDIT_LIMIT = 999;

/** @param {Caret.Position} position */
const toPosition = ({ line, character }) => new vscode.Position(line, character);
/** @param {Caret.Range} range */
const toRange = ({ start, end }) => new vscode.Range(toPosition(start), toPosition(end));
/** @param {Caret.Selection} selection */
const toSelection = ({ anchor, active }) => new vscode.Selection(toPosition(anchor), toPosition(active));
/** @param {Caret.Position} position */
const fromPosition = ({ line, character }) => ({ line, character });
/** @param {Caret.Range} range */
const fromRange = ({ start, end }) => ({ start: fromPosition(start), end: fromPosition(end) });

/**
 * A position that is counted from `origin`, counted from the start instead.
 * @param {Caret.Position} origin
 * @param {Caret.Position} position
 */
const from = (origin, { line, character }) =>
  new vscode.Position(origin.line + line, line === 0 ? origin.character + character : character);

/**
 * Where each edit's new text lies once all are applied.
 * @param {Caret.Edit[]} edits
 */
function landings(edits) {
  let oldEnd = { line: 0, character: 0 };
  let newEnd = oldEnd;
  return edits.map(({ range, newText }) => {
    const line = range.start.line - oldEnd.line;
    const start = from(newEnd, { line, character: range.start.character - (line === 0 ? oldEnd.character : 0) });
    const lines = newText.split("\n");
    oldEnd = range.end;
    newEnd = from(start, { line: lines.length - 1, character: lines[lines.length - 1].length });
    return toRange({ start, end: newEnd });
  });
}

/**
 * The text that `edits` would make of the document.
 * @param {vscode.TextDocument} document
 * @param {Caret.Edit[]} edits
 */
function edited(document, edits) {
  const text = document.getText();
  let result = "";
  let done = 0;
  for (const { range, newText } of edits) {
    result += text.slice(done, document.offsetAt(toPosition(range.start))) + newText;
    done = document.offsetAt(toPosition(range.end));
  }
  return result + text.slice(done);
}

/**
 * Edits with the effect of `change` that leave the caret where the daemon has it; undefined if its own will do.
 *
 * An extension cannot edit and select in one step, and a key pressed between the two would land in the wrong place.
 * So the text on each side of the caret is changed separately, and VS Code carries the caret by itself.
 * @param {import("./buffer").Buffer} buffer
 * @param {import("./view").View} view
 * @param {Caret.Change} change
 * @returns {Promise<Caret.Edit[] | undefined>}
 */
async function pinned(buffer, view, change) {
  const { document } = buffer;
  const caret = view.editor?.selection.active;
  const before = document.getText();
  if (change.revision === null) return;
  if (!caret || before.length > PIN_LIMIT || !change.edits.some((edit) => toRange(edit.range).contains(caret))) return;
  const after = edited(document, change.edits);
  const oldOffset = document.offsetAt(caret);

  const { result } = await buffer.request("caret/view", { view: view.name });
  if (result?.revision !== change.revision || !buffer.isNext(change)) return;
  const { line, character } = result.selections[result.primary].active;
  const newOffset = after.split("\n", line).reduce((sum, text) => sum + text.length + 1, character);
  const [left, right] = await Promise.all(
    [
      { oldText: before.slice(0, oldOffset), newText: after.slice(0, newOffset) },
      { oldText: before.slice(oldOffset), newText: after.slice(newOffset) },
    ].map(async (texts) => (await buffer.request("caret/rebase", { ...texts, selections: [] })).result?.edits),
  );
  if (!left || !right) return;
  for (const edit of right) edit.range = { start: from(caret, edit.range.start), end: from(caret, edit.range.end) };
  if (right.length > 0 && caret.isEqual(toPosition(right[0].range.end))) {
    // An insertion at the caret would push it along. A replacement that starts there does not.
    const next = /^(\r\n|.)?/su.exec(before.slice(oldOffset, oldOffset + 2))?.[0] ?? "";
    right[0].range.end = document.positionAt(oldOffset + next.length);
    right[0].newText += next;
  }
  return [...left, ...right];
}

/**
 * No more than `EDIT_LIMIT` edits with the same effect. Those furthest from any selection are joined with their neighbours.
 * @param {vscode.TextDocument} document
 * @param {Caret.Edit[]} edits
 */
function fewEnough(document, edits) {
  if (edits.length <= EDIT_LIMIT) return edits;
  const places = vscode.window.visibleTextEditors
    .filter((editor) => editor.document === document)
    .flatMap((editor) => editor.selections.flatMap(({ anchor, active }) => [anchor, active]))
    .map((position) => document.offsetAt(position));
  const gaps = edits.slice(1).map(({ range }, index) => {
    const [start, end] = [edits[index].range.end, range.start].map((each) => document.offsetAt(toPosition(each)));
    const distance = places.reduce((least, at) => Math.min(least, Math.max(0, start - at, at - end)), Number.MAX_VALUE);
    return { start, end, distance };
  });
  const kept = new Set([...gaps].sort((a, b) => a.distance - b.distance).slice(0, EDIT_LIMIT - 1));
  const text = document.getText();
  const joined = [edits[0]];
  gaps.forEach((gap, index) => {
    const [last, next] = [joined[joined.length - 1], edits[index + 1]];
    const range = { start: last.range.start, end: next.range.end };
    if (kept.has(gap)) joined.push(next);
    else joined[joined.length - 1] = { range, newText: last.newText + text.slice(gap.start, gap.end) + next.newText };
  });
  return joined;
}

/**
 * Applies edits as one undo step. VS Code refuses if the text has changed by the time that they reach it.
 * @param {vscode.TextDocument} document
 * @param {vscode.TextEditor | undefined} editor
 * @param {Caret.Edit[]} edits
 * @param {{ undoStopBefore?: boolean, undoStopAfter?: boolean }} [stops] False joins them to the neighbouring step.
 */
async function applyEdits(document, editor, edits, { undoStopBefore = true, undoStopAfter = true } = {}) {
  try {
    if (editor) {
      return await editor.edit(
        (builder) => {
          for (const { range, newText } of fewEnough(document, edits)) builder.replace(toRange(range), newText);
        },
        { undoStopBefore, undoStopAfter },
      );
    }
    const whole = new vscode.WorkspaceEdit();
    for (const { range, newText } of edits) whole.replace(document.uri, toRange(range), newText);
    return await vscode.workspace.applyEdit(whole);
  } catch {
    // The editor was closed meanwhile.
    return false;
  }
}

module.exports = { applyEdits, edited, fromPosition, fromRange, landings, pinned, toPosition, toRange, toSelection };
