"use strict";
const { basename } = require("node:path");
const vscode = require("vscode");
const { toPosition } = require("./edits");

/** @typedef {{ uri: vscode.Uri, hunk: Caret.HunkSummary }} Row */

/** The view that lists the hunks of every file, open in any editor or closed. */
class HunkTree {
  #session;
  #changes = new vscode.EventEmitter();
  onDidChangeTreeData = this.#changes.event;

  /** @param {import("./session").Session} session */
  constructor(session) {
    this.#session = session;
  }

  refresh() {
    this.#changes.fire(undefined);
  }

  /**
   * The list is flat, since VS Code may lose the children of a row that is refreshed while it opens.
   * @returns {Promise<Row[]>}
   */
  async getChildren() {
    const documents = await this.#session.allHunks();
    return documents.flatMap(({ uri, hunks }) => hunks.map((hunk) => ({ uri: vscode.Uri.parse(uri), hunk })));
  }

  /**
   * @param {Row} row
   * @returns {vscode.TreeItem}
   */
  getTreeItem(row) {
    const { kind, source, range, preview } = row.hunk;
    const start = toPosition(range.start);
    return {
      label: `${basename(row.uri.fsPath)}:${start.line + 1}  ${preview}`,
      description: `${kind} (${source}) in ${row.uri.fsPath}`,
      iconPath: new vscode.ThemeIcon(kind === "change" ? "diff" : "warning"),
      command: {
        title: "Open",
        command: "vscode.open",
        arguments: [row.uri, { selection: new vscode.Range(start, start) }],
      },
    };
  }
}

module.exports = { HunkTree };
