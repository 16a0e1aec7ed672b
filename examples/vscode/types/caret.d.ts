/** The part of caretd's protocol that this extension reads. */
declare namespace Caret {
  type Position = { line: number; character: number };
  type Range = { start: Position; end: Position };
  type Selection = { anchor: Position; active: Position };
  type Edit = { range: Range; newText: string };
  type HunkHead = { id: number; kind: string; source: string; range: Range; label: string | null; isNew?: boolean };
  type Hunk = HunkHead & { other: string; title: string };
  type HunkSummary = Omit<HunkHead, "id"> & { preview: string };
  type Review = { hunks: HunkHead[]; conflicts?: number; notice?: string | null; warning?: string | null };
  type Entry = { id: number; row: string };
  type ShownTurn = { id: number; root: string; patch: string; revision: number };
  type Move = { uri: string; view: string; newUri: string; typing: boolean };
  type Check = { lines: number; length: number };
  type FileForm = { encoding: string; bom: boolean; eol: string | null; fault: string | null };
  type State = { saved: boolean; file: FileForm };
  type View = { revision: number; selections: Selection[]; primary: number; marks: Record<string, Range> };

  type Addressed = { uri: string; version: number };
  type Change = Addressed & { revision: number | null; source: string; edits: Edit[]; saved: boolean };
  type Padding = { linesAbove: number; linesBelow: number };
  type Reveal = { cause: string; range: Range; scrollTop?: number; padding: Padding };
  type ViewNotification = { params: Addressed & { view: string } } & (
    | { method: "caret/didChangeSelections" }
    | { method: "caret/didChangeViewport"; params: { scrollTop: number } }
    | { method: "caret/revealRange"; params: Reveal }
  );
  type BufferNotification =
    | ViewNotification
    | { method: "caret/didChange"; params: Change }
    | { method: "caret/didConflict"; params: Addressed }
    | { method: "caret/didChangeHunks"; params: Addressed & Review }
    | { method: "caret/didChangeState"; params: Addressed & State }
    | { method: "caret/outOfSync"; params: { uri: string } };
  type Notification =
    | BufferNotification
    | { method: "caret/didChangeFile"; params: { uri: string } }
    | { method: "caret/didRenameFile"; params: { uri: string; newUri: string } }
    | { method: "caret/didMoveText"; params: Move }
    | { method: "window/showMessage"; params: { message: string; reason?: string } }
    | { method: "window/logMessage"; params: { message: string } };

  type Failure = { code: number; message: string; data?: { reason: string } };
  type Answer<Result> = { result?: Result; error?: Failure };
  interface Results {
    initialize: { serverInfo: { version: string } };
    "caret/hunks": { hunks: Hunk[] };
    "caret/findHunk": Hunk;
    "caret/text": { text: string };
    "caret/allHunks": { documents: { uri: string; hunks: HunkSummary[] }[] };
    "caret/resolveHunk": object;
    "caret/resolveAllHunks": object;
    "caret/history": { entries: Entry[] };
    "caret/entryText": { text: string; before: string | null };
    "caret/restore": object;
    "caret/revert": object;
    "caret/recoverable": { texts: { id: number; notice: string; text: string }[] };
    "caret/recover": object;
    "caret/declineRecovery": null;
    "caret/turns": { turns: Entry[] };
    "caret/showTurn": ShownTurn;
    "caret/keepTurn": { resolved: number };
    "caret/undoTurn": { summary: string; files: { row: string; problem: string | null }[] };
    "caret/blame": { lines: { row: string }[] };
    "caret/followText": { selections: Selection[] };
    "caret/discard": object;
    "caret/replace": object;
    "caret/open": { revision: number };
    "caret/refresh": object;
    "caret/rebase": { edits: Edit[]; selections: Selection[] };
    "caret/view": View;
    "caret/setSelections": View;
    "caret/setMarks": View;
    "caret/setViewport": View;
    "caret/configure": View;
    "caret/command": View;
    "caret/key": View;
  }

  /** How to run caretd: `options` go after the subcommand. */
  type Program = { path: string; options: string[] };
  /** What a buffer needs of its session. A warning's text continues the word "caretd". */
  type Host = {
    connection: import("../src/connection").Connection | undefined;
    hasAttached(uri: import("vscode").Uri): boolean;
    closeIfUnused(buffer: import("../src/buffer").Buffer): void;
    attach(buffer: import("../src/buffer").Buffer): void;
    warn(text: string): void;
    offer(text: string, ...choices: string[]): Promise<string | undefined>;
    changed(): void;
  };
}
