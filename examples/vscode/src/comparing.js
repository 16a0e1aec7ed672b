"use strict";
const { basename } = require("node:path");
const vscode = require("vscode");

const SCHEME = "caretd-text";

/** @type {Map<string, string>} The texts that are being compared, by URI. */
const texts = new Map();
let count = 0;

/**
 * Opens a diff of two texts of a document. With no second text, that side is the document itself.
 * @param {vscode.TextDocument} document
 * @param {{ title: string, left: string, right?: string, selection?: vscode.Range }} comparison
 */
function compare(document, { title, left, right, selection }) {
  const address = (/** @type {string} */ text) => {
    const uri = document.uri.with({ scheme: SCHEME, query: String(++count) });
    texts.set(uri.toString(), text);
    return uri;
  };
  const sides = [address(left), right === undefined ? document.uri : address(right)];
  return vscode.commands.executeCommand("vscode.diff", ...sides, `${basename(document.uri.fsPath)}: ${title}`, {
    selection,
  });
}

const registerTexts = () => [
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => texts.get(uri.toString()) ?? "",
  }),
  vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && texts.delete(uri.toString())),
];

module.exports = { compare, registerTexts };
