"use strict";
const vscode = require("vscode");
const { toPosition } = require("./edits");

/** @typedef {{ uri: vscode.Uri, hunks: Caret.HunkSummary[] } | { uri: vscode.Uri, hunk: Caret.HunkSummary }} Row */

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
   * @param {Row} [row]
   * @returns {Promise<Row[]>}
   */
  async getChildren(row) {
    if (row) return "hunks" in row ? row.hunks.map((hunk) => ({ uri: row.uri, hunk })) : [];
    const documents = await this.#session.allHunks();
    return documents.map(({ uri, hunks }) => ({ uri: vscode.Uri.parse(uri), hunks }));
  }

  /**
   * @param {Row} row
   * @returns {vscode.TreeItem}
   */
  getTreeItem(row) {
    if ("hunks" in row) {
      return { resourceUri: row.uri, description: true, collapsibleState: vscode.TreeItemCollapsibleState.Expanded };
    }
    const { kind, source, range, preview } = row.hunk;
    const start = toPosition(range.start);
    return {
      label: preview,
      description: `line ${start.line + 1}, ${kind} (${source})`,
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
