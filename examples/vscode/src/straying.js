"use strict";
// VS Code's own reload puts the cursor at the end of all that changed. Keys cannot be held up, so those that are pressed
// before the cursor is back on its text are typed again where it belongs.
//
//     before       a(‸) b()
//     reloaded     A() B()‸
//     two keys     A() B()xy‸
//     put right    A(xy‸) B()
const vscode = require("vscode");
const { EDIT_TRIES, applyEdits, editsAround, offsetIn, toPosition } = require("./edits");
const { roundTrip } = require("./inbox");

/** @typedef {import("./buffer").Buffer} Buffer */
/** @typedef {import("./view").View} View */
/** @typedef {{ text: string, start: number, end: number }} Place A text, and a selection in it. */

/**
 * @param {string} text
 * @param {Caret.Selection} selection
 * @returns {Place}
 */
function placeOf(text, { anchor, active }) {
  const ends = [offsetIn(text, anchor), offsetIn(text, active)];
  return { text, start: Math.min(...ends), end: Math.max(...ends) };
}

/**
 * Where the view's selection belongs in `text`, which the daemon may not have read yet.
 * @param {Buffer} buffer
 * @param {View} view
 * @param {string} text
 */
async function home(buffer, view, text) {
  const [{ result: state }, { result: live }] = await Promise.all([
    buffer.request("caret/view", { view: view.name }),
    buffer.request("caret/text", {}),
  ]);
  if (!state || !live) return;
  if (state.revision !== live.revision) return home(buffer, view, text);
  const { selections } = state;
  if (live.text === text) return selections[0];
  return (await buffer.request("caret/rebase", { oldText: live.text, newText: text, selections })).result
    ?.selections[0];
}

/**
 * What the keys that wait in the inbox make of `wanted`, when they were pressed at `actual`. Undefined if the user has done
 * more than type, or has chosen a place.
 * @param {Buffer} buffer
 * @param {Place} actual
 * @param {Place} wanted
 * @param {vscode.Selection} homecoming Setting this is not the user's choice.
 */
function retyped(buffer, actual, wanted, homecoming) {
  /** @type {number | undefined} Where the last key's text starts. */
  let typedFrom;
  /** The last change left the buffer clean. Only a first key is followed by word that it is dirty; a reload is not. */
  let isClean = false;
  for (const event of buffer.inbox.pending) {
    if ("selections" in event) {
      if (event.selections.length > 1) return;
      const moved = placeOf(actual.text, event.selections[0]);
      if (event.kind === vscode.TextEditorSelectionChangeKind.Keyboard) {
        // A key leaves the cursor inside its own text, as between two brackets.
        if (typedFrom === undefined || moved.start < typedFrom || moved.end > actual.end) return;
        const back = actual.end - moved.end;
        wanted = { text: wanted.text, start: wanted.end - back, end: wanted.end - back };
      } else if (event.kind !== undefined && !event.selections[0].isEqual(homecoming)) return;
      [actual, typedFrom] = [moved, undefined];
    } else if (event.changes.length === 0) {
      isClean &&= !event.isDirty;
    } else {
      const [{ rangeOffset, rangeLength, text }] = event.changes;
      const [before, after] = [actual.start - rangeOffset, rangeOffset + rangeLength - actual.end];
      const isKey = event.changes.length === 1 && event.reason === undefined && before >= 0 && after >= 0;
      if (!isKey || isClean || before > wanted.start) return;
      [actual, wanted] = [actual, wanted].map((place) => {
        const head = place.text.slice(0, place.start - before) + text;
        return { text: head + place.text.slice(place.end + after), start: head.length, end: head.length };
      });
      [typedFrom, isClean] = [rangeOffset, !event.isDirty];
    }
  }
  return isClean ? undefined : wanted;
}

/**
 * Brings the cursor back to its text, with any keys that strayed. The inbox must have stood still since the reload.
 * @param {Buffer} buffer
 * @param {View} view
 * @param {string} text As reloaded.
 */
async function bringHome(buffer, view, text) {
  const { document } = buffer;
  const { editor, lastSeen } = view;
  if (!editor || lastSeen.length !== 1) return;
  const selection = await home(buffer, view, text);
  if (!selection) return;
  await roundTrip();
  const end = toPosition(selection.active);
  const homecoming = new vscode.Selection(document.getText() === text ? toPosition(selection.anchor) : end, end);
  const wish = () => retyped(buffer, placeOf(text, lastSeen[0]), placeOf(text, selection), homecoming);
  if (!wish()) return;
  view.select([homecoming]);
  for (let tries = 0; tries < EDIT_TRIES; tries++) {
    await roundTrip();
    const wanted = wish();
    if (!wanted || wanted.text === document.getText()) return;
    const edits = editsAround(document, editor.selection.active, wanted.text, wanted.end);
    if (await applyEdits(document, editor, edits)) return;
  }
  buffer.host.warn("could not move the keys that you pressed while VS Code reloaded the file");
}

module.exports = { bringHome };
