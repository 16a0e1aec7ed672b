"use strict";
// Between VS Code's names for encodings and the protocol's, in which a byte order mark stands apart.
const fs = require("node:fs");
const vscode = require("vscode");

/** @param {vscode.TextDocument} document */
const encodingName = ({ encoding }) => encoding.replace(/bom$/, "");

/** @param {Caret.FileForm} form */
function ownName({ encoding, bom }) {
  const name = encoding.toLowerCase().replace(/[-_]/g, "");
  return name === "utf8" && bom ? "utf8bom" : name;
}

/**
 * Whether the file, read in the document's encoding, has the document's text.
 * @param {vscode.TextDocument} document
 */
async function matchesFile(document) {
  const plain = (/** @type {string} */ text) => text.replace(/\r\n?/g, "\n");
  try {
    const text = await vscode.workspace.decode(fs.readFileSync(document.uri.fsPath), { encoding: document.encoding });
    return plain(text) === plain(document.getText());
  } catch {
    return false;
  }
}

module.exports = { encodingName, matchesFile, ownName };
