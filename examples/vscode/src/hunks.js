"use strict";
const vscode = require("vscode");
const { toRange } = require("./edits");

/** Characters of a conflict's incoming text that are shown in the line; the hover has all of it. */
const PREVIEW_LENGTH = 60;

const changeStyle = vscode.window.createTextEditorDecorationType({
  isWholeLine: true,
  backgroundColor: new vscode.ThemeColor("diffEditor.insertedLineBackground"),
  borderWidth: "0 0 0 3px",
  borderStyle: "solid",
  borderColor: new vscode.ThemeColor("caretd.hunkSign"),
  overviewRulerColor: new vscode.ThemeColor("caretd.hunkSign"),
});
const conflictStyle = vscode.window.createTextEditorDecorationType({
  backgroundColor: new vscode.ThemeColor("caretd.conflictBackground"),
  overviewRulerColor: new vscode.ThemeColor("editorWarning.foreground"),
  after: { color: new vscode.ThemeColor("editorWarning.foreground"), margin: "0 1ch" },
});

/**
 * A hunk's range without the line end that it closes with.
 * @param {vscode.TextDocument} document
 * @param {Caret.Hunk} hunk
 */
function extent(document, hunk) {
  const { start, end } = toRange(hunk.range);
  return new vscode.Range(
    start,
    end.character === 0 && end.line > start.line ? document.lineAt(end.line - 1).range.end : end,
  );
}

/**
 * The other text, and links to the commands. Only the second part is trusted, and it has no text of the user's.
 * @param {Caret.Hunk} hunk
 */
function hover({ id, kind, title, other }) {
  const fence = "`".repeat((other.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  const text = new vscode.MarkdownString("").appendText(title);
  if (other) text.appendMarkdown(`\n${fence}\n${other.trimEnd()}\n${fence}`);
  const link = (/** @type {string} */ name, /** @type {string} */ command) =>
    `[${name}](command:caretd.${command}?%5B${id}%5D)`;
  const actions = new vscode.MarkdownString(
    [
      link("Keep", "keepHunk"),
      link(kind === "conflict" ? "Take incoming" : "Take back", "takeBackHunk"),
      link("Compare", "showHunk"),
    ].join(" · "),
  );
  actions.isTrusted = true;
  return [text, actions];
}

/** Shows a document's hunks. The daemon owns them; VS Code's decorations only bridge the time until its next list. */
class Hunks {
  /** @type {Caret.HunkHead[]} As last told. */
  list = [];
  conflicts = 0;
  /** @type {string | null | undefined} */
  #warning;
  /** The editors may show other hunks than the daemon has. */
  isStale = false;
  #buffer;

  /** @param {import("./buffer").Buffer} buffer */
  constructor(buffer) {
    this.#buffer = buffer;
  }

  /** @param {Caret.Review} review */
  told({ hunks, conflicts = 0, notice, warning }) {
    [this.list, this.conflicts, this.#warning] = [hunks, conflicts, warning];
    this.isStale = hunks.length > 0;
    if (hunks.length === 0) this.draw([]);
    this.#buffer.host.changed();
    if (notice) this.#offer(`says: ${notice}`, hunks.find(({ isNew, label }) => isNew && label)?.id);
  }

  warnOfConflicts() {
    if (this.#warning) this.#offer(`warns that ${this.#warning}`);
  }

  /** @param {Caret.Hunk[]} hunks */
  draw(hunks) {
    const { document, views } = this.#buffer;
    const hasSigns = vscode.workspace.getConfiguration("caretd").get("signs", true);
    const changes = [];
    const conflicts = [];
    for (const hunk of hunks) {
      const place = { range: extent(document, hunk), hoverMessage: hover(hunk) };
      const preview = hunk.other.replace(/\s+/g, " ").trim();
      const contentText = `⇐ ${preview.length > PREVIEW_LENGTH ? `${preview.slice(0, PREVIEW_LENGTH)}…` : preview || "(nothing)"}`;
      if (hunk.label) conflicts.push({ ...place, renderOptions: { after: { contentText } } });
      else if (hasSigns) changes.push(place);
    }
    for (const { editor } of views) {
      editor?.setDecorations(changeStyle, changes);
      editor?.setDecorations(conflictStyle, conflicts);
    }
  }

  /**
   * @param {string} text
   * @param {number} [id]
   */
  async #offer(text, id) {
    const { document, host } = this.#buffer;
    if (!(await host.offer(text, "Show"))) return;
    await vscode.commands.executeCommand("vscode.open", document.uri);
    // A file that has just been opened is not attached yet, and tells of its conflicts by itself.
    if (this.#buffer.isAttached)
      vscode.commands.executeCommand(id === undefined ? "caretd.showConflict" : "caretd.showHunk", id);
  }
}

module.exports = { Hunks };
