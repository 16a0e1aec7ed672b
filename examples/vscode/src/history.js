"use strict";
// A file's entries in the journal, and unsaved text that a crash left there.
const { basename } = require("node:path");
const vscode = require("vscode");
const { compare } = require("./comparing");

/**
 * Whether VS Code would keep a history of the file itself.
 * @param {vscode.TextDocument} document
 */
function isJournaled(document) {
  const settings = vscode.workspace.getConfiguration("workbench.localHistory", document);
  const patterns = Object.entries(settings.get("exclude", {})).filter(([, isOn]) => isOn);
  const folder = vscode.workspace.getWorkspaceFolder(document.uri);
  const matches = (/** @type {string} */ pattern) =>
    vscode.languages.match({ pattern }, document) ||
    (folder && vscode.languages.match({ pattern: new vscode.RelativePattern(folder, pattern) }, document));
  return settings.get("enabled", true) && !patterns.some(([pattern]) => matches(pattern));
}

/** @param {import("./commands").Target} target */
async function showHistory({ buffer }) {
  const { document, host } = buffer;
  const name = basename(document.uri.fsPath);
  const entries = (await buffer.ask("caret/history", {}))?.entries;
  if (!entries) return;
  const items = entries.map(({ id, row }) => ({ id, label: row.replace(/ +/g, " ") }));
  const placeHolder = items.length > 0 ? `An entry of ${name} to compare` : `The journal has nothing of ${name}`;
  const chosen = await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  const texts = chosen && (await buffer.ask("caret/entryText", { id: chosen.id }));
  if (!chosen || !texts) return;
  await compare(document, { title: chosen.label, left: texts.before ?? "", right: texts.text });
  const choice = await host.offer(`shows this entry of ${name}: ${chosen.label}`, "Restore", "Take Back");
  if (!choice) return;
  await vscode.commands.executeCommand("vscode.open", document.uri);
  await buffer.ask(choice === "Restore" ? "caret/restore" : "caret/revert", { id: chosen.id });
}

/**
 * Text that VS Code has restored by itself is in the buffer by now, and is not offered again. False if there is none.
 * @param {import("./buffer").Buffer} buffer
 */
async function offerRecovery(buffer) {
  const { document, host } = buffer;
  const found = (await buffer.request("caret/recoverable", {})).result?.texts.at(0);
  if (!found) return false;
  const choice = await host.offer(`says: ${found.notice}`, "Recover", "Compare", "Decline");
  if (choice === "Compare") await compare(document, { title: "recovered ↔ now", left: found.text });
  else if (choice) await buffer.ask(choice === "Recover" ? "caret/recover" : "caret/declineRecovery", { id: found.id });
  if (choice) offerRecovery(buffer);
  return true;
}

module.exports = { isJournaled, offerRecovery, showHistory };
