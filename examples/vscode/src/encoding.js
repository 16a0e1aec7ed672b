"use strict";
// The daemon has a rule for a file whose encoding nobody names: UTF-8, UTF-16 with a byte order mark, or else
// Windows-1252. That rule also follows a tool that converts the file, so the encoding is named only where VS Code differs.
const { isUtf8 } = require("node:buffer");
const fs = require("node:fs");
const vscode = require("vscode");

const MARKS = { utf8bom: [0xef, 0xbb, 0xbf], utf16le: [0xff, 0xfe], utf16be: [0xfe, 0xff] };

/** @param {vscode.TextDocument} document */
function bytesOf(document) {
  try {
    return fs.readFileSync(document.uri.fsPath);
  } catch {
    return undefined;
  }
}

/**
 * VS Code's name for the encoding that the rule finds; undefined if the file cannot be read.
 * @param {vscode.TextDocument} document
 */
function unnamedEncoding(document) {
  const bytes = bytesOf(document);
  if (!bytes) return undefined;
  const marked = Object.entries(MARKS).find(([, mark]) => mark.every((byte, index) => bytes[index] === byte));
  return marked?.[0] ?? (isUtf8(bytes) ? "utf8" : "windows1252");
}

/**
 * The encoding to name to the daemon, if any.
 * @param {vscode.TextDocument} document
 */
function encodingName(document) {
  const { encoding } = document;
  return encoding.startsWith("utf8") || encoding === unnamedEncoding(document) ? undefined : encoding;
}

/**
 * Whether VS Code has put replacement characters for bytes that are not UTF-8.
 * @param {vscode.TextDocument} document
 */
function isMisread(document) {
  if (!document.encoding.startsWith("utf8") || !document.getText().includes("\uFFFD")) return false;
  const bytes = bytesOf(document);
  return bytes !== undefined && !isUtf8(bytes);
}

/**
 * Whether most of the file's lines end with CRLF; undefined if it has no line end.
 * @param {vscode.TextDocument} document
 */
function hasCRLF(document) {
  // Without its NUL bytes, UTF-16 has the line ends of any other encoding.
  const bytes = bytesOf(document)?.filter((byte) => byte !== 0) ?? new Uint8Array();
  let balance = 0;
  for (let at = bytes.indexOf(0x0a); at >= 0; at = bytes.indexOf(0x0a, at + 1))
    balance += bytes[at - 1] === 0x0d ? 1 : -1;
  return balance === 0 ? undefined : balance > 0;
}

/**
 * Whether the file, read in the document's encoding, has the document's text.
 * @param {vscode.TextDocument} document
 */
async function matchesFile(document) {
  const text = await vscode.workspace.decode(bytesOf(document) ?? new Uint8Array(), { encoding: document.encoding });
  return text.replaceAll("\r", "") === document.getText().replaceAll("\r", "");
}

module.exports = { encodingName, hasCRLF, isMisread, matchesFile, unnamedEncoding };
