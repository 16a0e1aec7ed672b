// What this extension uses of VS Code's API, declared here so that checking it needs nothing from npm.
declare module "vscode" {
  type Disposable = { dispose(): void };
  type Event<Value> = (listener: (value: Value) => void) => Disposable;
  type ExtensionContext = { subscriptions: Disposable[] };
  const version: string;

  enum EndOfLine {
    LF,
    CRLF,
  }
  enum DecorationRangeBehavior {
    ClosedClosed,
  }
  enum TextEditorRevealType {
    AtTop,
    InCenterIfOutsideViewport,
  }
  enum TextDocumentChangeReason {
    Undo,
  }
  enum ProgressLocation {
    Notification,
  }
  enum TextEditorSelectionChangeKind {
    Keyboard,
    Mouse,
    Command,
  }

  class Uri {
    static parse(text: string): Uri;
    readonly scheme: string;
    readonly fsPath: string;
    with(parts: { scheme: string; query: string }): Uri;
  }
  class Position {
    constructor(line: number, character: number);
    readonly line: number;
    readonly character: number;
    isEqual(other: Position): boolean;
    compareTo(other: Position): number;
  }
  class Range {
    constructor(start: Position, end: Position);
    constructor(startLine: number, startCharacter: number, endLine: number, endCharacter: number);
    readonly start: Position;
    readonly end: Position;
    contains(position: Position): boolean;
  }
  class Selection extends Range {
    constructor(anchor: Position, active: Position);
    readonly anchor: Position;
    readonly active: Position;
  }
  class Location {
    constructor(uri: Uri, position: Position);
    readonly uri: Uri;
    readonly range: Range;
  }
  class CodeLens {
    constructor(range: Range, command: { title: string; command: string; arguments: unknown[] });
    readonly range: Range;
  }
  class ThemeColor {
    constructor(id: string);
    readonly id: string;
  }
  class MarkdownString {
    constructor(text: string);
    isTrusted?: boolean;
    appendText(text: string): MarkdownString;
    appendMarkdown(text: string): MarkdownString;
  }
  class ThemeIcon {
    constructor(id: string);
    readonly id: string;
  }
  class RelativePattern {
    constructor(base: object, pattern: string);
    readonly pattern: string;
  }
  class EventEmitter {
    readonly event: Event<undefined>;
    fire(value: undefined): void;
  }
  enum TreeItemCollapsibleState {
    Expanded,
  }
  type TreeItem = {
    label?: string;
    resourceUri?: Uri;
    description: string | boolean;
    iconPath?: ThemeIcon;
    collapsibleState?: TreeItemCollapsibleState;
    command?: { title: string; command: string; arguments: unknown[] };
  };
  interface TreeDataProvider<Row> {
    onDidChangeTreeData: Event<undefined>;
    getChildren(row?: Row): PromiseLike<Row[]>;
    getTreeItem(row: Row): TreeItem;
  }
  class TextEdit {
    static setEndOfLine(eol: EndOfLine): TextEdit;
    readonly newEol?: EndOfLine;
  }
  class TabInputText {
    readonly uri: Uri;
  }
  type Tab = { input: unknown; isDirty: boolean; group: TabGroup };
  type TabGroup = { tabs: readonly Tab[]; viewColumn: number };
  class WorkspaceEdit {
    replace(uri: Uri, range: Range, text: string): void;
  }
  class Breakpoint {
    readonly id: string;
    readonly enabled: boolean;
    readonly condition?: string;
    readonly hitCondition?: string;
    readonly logMessage?: string;
  }
  class SourceBreakpoint extends Breakpoint {
    constructor(location: Location, enabled: boolean, condition?: string, hitCondition?: string, logMessage?: string);
    readonly location: Location;
  }

  const TextDocumentSaveReason: { Manual: number };
  interface TextDocument {
    save(): PromiseLike<boolean>;
    readonly uri: Uri;
    readonly version: number;
    readonly encoding: string;
    readonly eol: EndOfLine;
    readonly isDirty: boolean;
    readonly isClosed: boolean;
    readonly lineCount: number;
    getText(range?: Range): string;
    lineAt(line: number): { lineNumber: number; firstNonWhitespaceCharacterIndex: number; range: Range };
    offsetAt(position: Position): number;
    positionAt(offset: number): Position;
  }
  type TextDocumentContentChangeEvent = { range: Range; text: string };
  interface TextDocumentChangeEvent {
    document: TextDocument;
    contentChanges: readonly TextDocumentContentChangeEvent[];
    reason: number | undefined;
  }

  type DecorationType = Disposable & { key: string };
  type Decoration = {
    range: Range;
    hoverMessage: MarkdownString[];
    renderOptions?: { after: { contentText: string } };
  };
  type TextEditorEdit = { replace(range: Range, text: string): void; insert(at: Position, text: string): void };
  interface TextEditor {
    readonly document: TextDocument;
    readonly viewColumn: number | undefined;
    readonly visibleRanges: readonly Range[];
    readonly options: { tabSize?: number | string };
    readonly selection: Selection;
    selections: readonly Selection[];
    edit(
      build: (builder: TextEditorEdit) => void,
      options?: { undoStopBefore: boolean; undoStopAfter: boolean },
    ): PromiseLike<boolean>;
    revealRange(range: Range, how?: TextEditorRevealType): void;
    setDecorations(type: DecorationType, places: readonly Range[] | readonly Decoration[]): void;
  }
  interface TextEditorSelectionChangeEvent {
    textEditor: TextEditor;
    selections: readonly Selection[];
    kind: TextEditorSelectionChangeKind | undefined;
  }

  namespace commands {
    function executeCommand(name: string, ...values: unknown[]): PromiseLike<unknown>;
    function registerCommand(name: string, run: (argument: unknown) => unknown): Disposable;
  }

  namespace debug {
    const breakpoints: readonly Breakpoint[];
    const onDidChangeBreakpoints: Event<{ added: readonly Breakpoint[]; removed: readonly Breakpoint[] }>;
    function addBreakpoints(breakpoints: readonly Breakpoint[]): void;
    function removeBreakpoints(breakpoints: readonly Breakpoint[]): void;
  }

  namespace languages {
    function registerCodeLensProvider(
      selector: { scheme: string },
      provider: { provideCodeLenses(document: TextDocument): CodeLens[] },
    ): Disposable;
    function match(selector: { pattern: string | RelativePattern }, document: TextDocument): number;
  }

  namespace window {
    const activeTextEditor: TextEditor | undefined;
    const visibleTextEditors: readonly TextEditor[];
    const onDidChangeActiveTextEditor: Event<TextEditor | undefined>;
    const onDidChangeVisibleTextEditors: Event<readonly TextEditor[]>;
    const onDidChangeTextEditorSelection: Event<TextEditorSelectionChangeEvent>;
    const onDidChangeTextEditorVisibleRanges: Event<{ textEditor: TextEditor; visibleRanges: readonly Range[] }>;
    const tabGroups: {
      all: readonly TabGroup[];
      onDidChangeTabs: Event<{ closed: readonly Tab[] }>;
      close(tabs: readonly Tab[]): PromiseLike<boolean>;
    };
    function showTextDocument(
      document: TextDocument | Uri,
      options?: { viewColumn?: number; preview?: boolean; selection?: Range },
    ): PromiseLike<TextEditor>;
    function createStatusBarItem(): Disposable & { text: string; command?: string; show(): void; hide(): void };
    function createTextEditorDecorationType(style: {
      backgroundColor?: ThemeColor;
      isWholeLine?: boolean;
      borderWidth?: string;
      borderStyle?: string;
      borderColor?: ThemeColor;
      overviewRulerColor?: ThemeColor;
      rangeBehavior?: DecorationRangeBehavior;
      after?: { color: ThemeColor; margin: string };
    }): DecorationType;
    function setStatusBarMessage(text: string, until: number | PromiseLike<unknown>): Disposable;
    function withProgress(options: { title: string }, task: () => PromiseLike<unknown>): PromiseLike<unknown>;
    function showInformationMessage(text: string): PromiseLike<unknown>;
    function showWarningMessage(text: string, ...choices: string[]): PromiseLike<string | undefined>;
    function showQuickPick<Item>(
      items: Item[],
      options: { placeHolder: string; matchOnDescription: boolean },
    ): PromiseLike<Item | undefined>;
    function registerTreeDataProvider<Row>(view: string, provider: TreeDataProvider<Row>): Disposable;
    function showInputBox(options: { prompt: string; value: string }): PromiseLike<string | undefined>;
  }

  namespace workspace {
    const workspaceFolders: readonly { uri: Uri }[] | undefined;
    const onDidChangeConfiguration: Event<{ affectsConfiguration(name: string): boolean }>;
    const onDidChangeTextDocument: Event<TextDocumentChangeEvent>;
    const onDidCloseTextDocument: Event<TextDocument>;
    const onDidSaveTextDocument: Event<TextDocument>;
    const onWillSaveTextDocument: Event<{
      document: TextDocument;
      reason: number;
      waitUntil(work: PromiseLike<unknown>): void;
    }>;
    function applyEdit(edit: WorkspaceEdit): PromiseLike<boolean>;
    function asRelativePath(uri: Uri, includesFolder: boolean): string;
    function decode(bytes: Uint8Array, options: { encoding: string }): PromiseLike<string>;
    function encode(text: string, options: { encoding: string }): PromiseLike<Uint8Array>;
    function openTextDocument(uri: Uri, options?: { encoding: string }): PromiseLike<TextDocument>;
    function getWorkspaceFolder(uri: Uri): object | undefined;
    function getConfiguration(
      section: string,
      scope?: TextDocument,
    ): { get<Value>(name: string, fallback: Value): Value };
    function registerTextDocumentContentProvider(
      scheme: string,
      provider: { provideTextDocumentContent(uri: Uri): string },
    ): Disposable;
  }
}
