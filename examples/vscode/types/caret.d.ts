/** The part of caretd's protocol that this extension reads. */
declare namespace Caret {
  type Position = { line: number; character: number };
  type Range = { start: Position; end: Position };
  type Selection = { anchor: Position; active: Position };
  type Edit = { range: Range; newText: string };
  type HunkHead = { id: number; kind: string; source: string; range: Range };
  type Hunk = HunkHead & { other: string };
  type HunkNews = HunkHead & { isNew: boolean };
  type HunkSummary = Omit<HunkHead, "id"> & { preview: string };
  type Entry = { id: number; time: number; source: string; author: string | null; added: number; removed: number };
  type View = { revision: number; selections: Selection[]; primary: number; marks: Record<string, Range> };

  type Addressed = { uri: string; version: number };
  type Change = Addressed & { revision: number; source: string; edits: Edit[] };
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
    | { method: "caret/didChangeHunks"; params: Addressed & { hunks: HunkNews[] } }
    | { method: "caret/outOfSync"; params: { uri: string } };
  type Notification =
    | BufferNotification
    | { method: "caret/didChangeFile"; params: { uri: string } }
    | { method: "caret/didRenameFile"; params: { uri: string; newUri: string } }
    | { method: "window/showMessage"; params: { message: string } }
    | { method: "window/logMessage"; params: { message: string } };

  type Answer<Result> = { result?: Result; error?: { code: number; message: string } };
  interface Results {
    initialize: { serverInfo: { version: string } };
    "caret/hunks": { hunks: Hunk[] };
    "caret/allHunks": { documents: { uri: string; hunks: HunkSummary[] }[] };
    "caret/resolveHunk": object;
    "caret/resolveAllHunks": object;
    "caret/history": { entries: Entry[] };
    "caret/entryText": { text: string; before: string | null };
    "caret/restore": object;
    "caret/revert": object;
    "caret/recoverable": { texts: { id: number; time: number; text: string }[] };
    "caret/recover": object;
    "caret/declineRecovery": null;
    "caret/discard": object;
    "caret/replace": object;
    "caret/open": { revision: number };
    "caret/refresh": { baseText?: string | null };
    "caret/rebase": { edits: Edit[] };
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
    attach(buffer: import("../src/buffer").Buffer): void;
    warn(text: string): void;
    offer(text: string, ...choices: string[]): Promise<string | undefined>;
    changed(): void;
  };
}
