"use strict";
const vscode = require("vscode");
const { fromPosition, toSelection } = require("./edits");

const HIGHLIGHT_MS = 1500;

const highlight = vscode.window.createTextEditorDecorationType({
  backgroundColor: new vscode.ThemeColor("caretd.changeBackground"),
  rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
});

/** @param {readonly Caret.Selection[]} selections */
const plain = (selections) =>
  selections.map(({ anchor, active }) => ({ anchor: fromPosition(anchor), active: fromPosition(active) }));
/** @param {readonly Caret.Selection[]} selections */
const keyOf = (selections) => JSON.stringify(plain(selections));

/** One editor group's place in a document. It outlives its editor, which VS Code drops when the tab goes behind. */
class View {
  /** @type {vscode.TextEditor | undefined} */
  editor;
  /** @type {number | undefined} */
  column;
  /** @type {vscode.Uri | undefined} The file that the text around its cursor has moved to. */
  destination;
  /** The daemon may have other selections, or a scroll, for this view. */
  isStale = false;

  #buffer;
  /** The text changed under the cursor, so where VS Code has put it says nothing. */
  #isDisplaced = false;
  /** @type {{ isTold: boolean } | undefined} Set while the cursor is where VS Code's reload has thrown it. */
  #adrift;
  /** The user moved while there was no way to say so. */
  #isUnreported = true;
  /** @type {string[]} Selections that were set from here, and whose events are yet to come. */
  #echoes = [];
  #caretLine = 0;
  /** The first line on screen, and how many there are up to the last. If that ends the text, more might fit. */
  #screen = { top: 0, height: 1, showsEnd: true };
  /** All of the text was on screen before a change, so only a caret that has left it is a reason to scroll. */
  #wasWhole = false;
  /** @type {number | undefined} The row of the screen on which the caret is to stay. */
  #caretRow;
  /** @type {number | undefined} */
  #scrollTop;
  /** @type {Caret.Reveal | undefined} */
  #reveal;
  /** @type {number | undefined} */
  #highlightTimer;

  /**
   * @param {import("./buffer").Buffer} buffer
   * @param {string} name
   */
  constructor(buffer, name) {
    this.#buffer = buffer;
    this.name = name;
  }

  /** @param {vscode.TextEditor} editor */
  show(editor) {
    this.editor = editor;
    this.column = editor.viewColumn;
    this.#isUnreported ||= !this.#isDisplaced;
    const { selections, visibleRanges } = editor;
    this.#buffer.inTurn(() => {
      if (!this.#buffer.isInStep) return;
      this.configure();
      if (this.#isUnreported) this.#reportSelections(selections);
      this.scrolled(visibleRanges);
    });
  }

  hide() {
    this.editor = undefined;
    this.#echoes = [];
    this.#adrift = undefined;
  }

  /** @param {boolean} isNew Whether the daemon knows nothing of this view. */
  introduce(isNew) {
    if (isNew) {
      this.#isDisplaced = false;
      this.#adrift = undefined;
      this.#isUnreported = true;
      this.configure();
    }
    if (!this.editor) return;
    if (this.#isUnreported) this.#reportSelections(this.editor.selections);
    if (isNew) this.scrolled(this.editor.visibleRanges);
  }

  configure() {
    const keymap = vscode.workspace.getConfiguration("caretd").get("keymap", /** @type {string} */ ("none"));
    const tabWidth = Number(this.editor?.options.tabSize) || undefined;
    this.#send("caret/configure", { profile: keymap === "emacs" ? "emacs" : "code", tabWidth });
  }

  /** @param {vscode.TextEditorSelectionChangeEvent} event */
  selected({ selections, kind }) {
    const echo = kind === vscode.TextEditorSelectionChangeKind.Command ? this.#echoes.indexOf(keyOf(selections)) : -1;
    // A key that moves the cursor starts from the wrong place then. A click does not.
    if (this.#adrift && (kind === undefined || kind === vscode.TextEditorSelectionChangeKind.Keyboard)) return;
    this.#adrift = undefined;
    if (echo >= 0) {
      this.#echoes.splice(0, echo + 1);
    } else if (kind !== undefined || !this.#isDisplaced) {
      if (kind !== vscode.TextEditorSelectionChangeKind.Keyboard) this.#caretRow = undefined;
      this.#echoes = [];
      this.#isDisplaced = false;
      this.#reportSelections(selections);
    }
  }

  /** @param {readonly vscode.Range[]} ranges */
  scrolled(ranges) {
    if (ranges.length === 0) return;
    const top = ranges[0].start.line;
    const height = ranges[ranges.length - 1].end.line - top + 1;
    this.#screen = { top, height, showsEnd: top + height >= this.#buffer.document.lineCount };
    if (this.#isDisplaced) return;
    this.#scrollTop = undefined;
    // The API counts in lines, so a line is the unit here.
    this.#send("caret/setViewport", { frame: { x: 0, y: 0, width: 1000, height }, lineHeight: 1, scrollTop: top });
  }

  /** @param {Caret.ViewNotification} message */
  receive(message) {
    this.isStale = true;
    if (message.method === "caret/didChangeViewport") this.#scrollTop = message.params.scrollTop;
    // The reveal for someone else's change is met by keeping the caret's row.
    if (message.method === "caret/revealRange" && message.params.cause !== "rebase") {
      this.#reveal = message.params;
      this.#scrollTop = message.params.scrollTop ?? this.#scrollTop;
      this.#caretRow = undefined;
    }
  }

  /** @param {vscode.Range[] | undefined} changed The new text, if the change was someone else's. */
  displace(changed) {
    const row = this.#caretLine - this.#screen.top;
    // If an earlier change has yet to be followed, the screen is not as the user left it.
    const isUntouched = !this.#isDisplaced && this.#caretRow === undefined;
    if (changed && isUntouched && row >= 0 && row < this.#screen.height) {
      this.#caretRow = row;
      this.#wasWhole = this.#screen.top === 0 && this.#screen.showsEnd;
    }
    this.isStale = this.#isDisplaced = true;
    if (changed) this.#highlight(changed);
  }

  /** @param {vscode.Range} replaced The lines that VS Code's reload has replaced. */
  drift({ start, end }) {
    const isThrown = start.line <= this.#caretLine && this.#caretLine < end.line + Math.sign(end.character);
    if (isThrown && this.editor) this.#adrift ??= { isTold: false };
  }

  /** @param {vscode.Range} range What a key has replaced. */
  typed({ start }) {
    if (!this.#adrift || this.#adrift.isTold) return;
    this.#adrift.isTold = true;
    this.#buffer.host.warn(`saw VS Code reload the file as you typed: your first keys went to line ${start.line + 1}`);
  }

  /**
   * Shows what an undo or a redo has changed, if that is not where the cursor is.
   * @param {vscode.Range[]} changed
   */
  point(changed) {
    const { editor } = this;
    if (!editor) return;
    const isNear = (/** @type {vscode.Range} */ { start, end }) =>
      editor.selections.some(({ active }) => start.line <= active.line && active.line <= end.line);
    const far = changed.filter((range) => !isNear(range));
    if (far.length === 0) return;
    this.#highlight(changed);
    editor.revealRange(far[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    const more = far.length > 1 ? ` and in ${far.length - 1} more places` : "";
    vscode.window.setStatusBarMessage(`caretd: that changed line ${far[0].start.line + 1}${more}`, 5000);
  }

  /** @param {vscode.Range[]} changed */
  #highlight(changed) {
    this.editor?.setDecorations(highlight, changed);
    clearTimeout(this.#highlightTimer);
    this.#highlightTimer = setTimeout(() => this.editor?.setDecorations(highlight, []), HIGHLIGHT_MS);
  }

  /** @param {Caret.Selection[]} selections They count as the user's own. */
  choose(selections) {
    if (this.editor) this.editor.selections = selections.map(toSelection);
  }

  /** @param {Caret.View} state */
  place({ selections, primary }) {
    const { editor } = this;
    if (!editor) {
      this.isStale = true;
      return;
    }
    const wanted = [selections[primary], ...selections.filter((_, index) => index !== primary)];
    if (keyOf(wanted) !== keyOf(editor.selections)) {
      this.#echoes.push(keyOf(wanted));
      editor.selections = wanted.map(toSelection);
    } else this.#adrift = undefined;
    this.#caretLine = wanted[0].active.line;
    let top = this.#scrollTop;
    if (this.#caretRow !== undefined) {
      const isInSight = this.#wasWhole && this.#caretLine < this.#screen.height;
      top = isInSight ? 0 : Math.max(0, this.#caretLine - this.#caretRow);
    }
    const reveal = this.#reveal;
    this.#isDisplaced = false;
    this.#caretRow = this.#scrollTop = this.#reveal = undefined;

    if (reveal?.cause === "agent") return this.#showLines(editor, reveal);
    // Only the newest reveal is left, and VS Code abandons a scroll that is under way when given another.
    if (top === undefined || top === this.#screen.top) this.scrolled(editor.visibleRanges);
    else this.#scroll(editor, top);
    if (reveal && top === undefined) {
      const { line, character } = wanted[0].active;
      const { linesAbove, linesBelow } = reveal.padding;
      editor.revealRange(new vscode.Range(Math.max(0, line - linesAbove), 0, line + linesBelow, 0));
      editor.revealRange(new vscode.Range(line, character, line, character));
    }
  }

  /**
   * Scrolls to what an agent points at, wherever the caret is.
   * @param {vscode.TextEditor} editor
   * @param {Caret.Reveal} reveal
   */
  #showLines(editor, { range, padding }) {
    const first = Math.max(0, range.start.line - padding.linesAbove);
    // The daemon takes it that this view has gone to an offset of its choice.
    this.scrolled(editor.visibleRanges);
    editor.revealRange(new vscode.Range(first, 0, range.end.line + padding.linesBelow, 0));
  }

  /**
   * @param {vscode.TextEditor} editor
   * @param {number} top
   */
  #scroll(editor, top) {
    // VS Code leaves this many lines above one that it is asked to show at the top.
    const settings = vscode.workspace.getConfiguration("editor", editor.document);
    const sticky = settings.get("stickyScroll.enabled", false) ? settings.get("stickyScroll.maxLineCount", 0) : 0;
    const margin = Math.max(sticky, settings.get("cursorSurroundingLines", 0));
    const { height, showsEnd } = this.#screen;
    const line = top === 0 ? 0 : top + (showsEnd ? margin : Math.min(margin, Math.floor(height / 2)));
    editor.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.AtTop);
    this.#screen.top = top;
  }

  /** @param {readonly vscode.Selection[]} selections */
  #reportSelections(selections) {
    this.#caretLine = selections[0].active.line;
    this.#isUnreported = !this.#buffer.isInStep;
    this.#send("caret/setSelections", { selections: plain(selections), reveal: false });
  }

  /**
   * @param {keyof Caret.Results} method
   * @param {object} params
   */
  #send(method, params) {
    if (this.#buffer.isInStep) this.#buffer.request(method, { view: this.name, ...params });
  }
}

module.exports = { View };
