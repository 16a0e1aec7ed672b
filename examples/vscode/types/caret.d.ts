/** The part of caretd's protocol that this extension reads. */
declare namespace Caret {
  type Position = { line: number; character: number };
  type Range = { start: Position; end: Position };
  type Selection = { anchor: Position; active: Position };
  type Edit = { range: Range; newText: string };
  type Conflict = { range: Range; base: string; incoming: string };
  type View = { revision: number; selections: Selection[]; primary: number; marks: Record<string, Range> };

  type Addressed = { uri: string; version: number };
  /** `conflicts` are added here, from the notifications that follow it. */
  type Change = Addressed & { revision: number; source: string; edits: Edit[]; conflicts?: Conflict[] };
  type Reveal = { cause: string; scrollTop?: number; padding: { linesAbove: number; linesBelow: number } };
  type ViewNotification = { params: Addressed & { view: string } } & (
    | { method: "caret/didChangeSelections" }
    | { method: "caret/didChangeViewport"; params: { scrollTop: number } }
    | { method: "caret/revealRange"; params: Reveal }
  );
  type BufferNotification =
    | ViewNotification
    | { method: "caret/didChange"; params: Change }
    | { method: "caret/didConflict"; params: Addressed & { conflicts: Conflict[] } }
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
    isDaemonOld: boolean;
    attach(buffer: import("../src/buffer").Buffer): void;
    warn(text: string): void;
    changed(): void;
  };
}
