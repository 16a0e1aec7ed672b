/** The part of caretd's protocol that the page reads. protocol/openrpc.json has all of it. */
declare namespace Caret {
  type Point = { x: number; y: number };
  type Rect = Point & { width: number; height: number };
  type Position = { line: number; character: number };
  type Range = { start: Position; end: Position };
  type Selection = { anchor: Position; active: Position };
  type Press = { gesture?: string; clicks?: number };
  type Colors = { caret: string; handles: string; highlight: string };
  type Run = { text: string; direction: "ltr" | "rtl"; x: number; width: number };

  type Picture = {
    rows: { y: number; runs: Run[] }[];
    caret: Rect;
    otherCarets: Rect[];
    floatingCaret: Rect | null;
    highlights: Rect[];
    matches: Rect[] | null;
    handles: { start: Rect; end: Rect } | null;
    marked: Rect[];
    misspellings: Rect[];
    views: { colors: Colors; carets: Rect[]; highlights: Rect[] }[];
    colors: Colors;
    controlsHidden: boolean;
    lineHeight: number;
    scrollTop: number;
    contentHeight: number;
  };

  type Form = { focus: { index: number } | null; scrollTop: number; contentInset: { bottom: number } };
  type View = {
    revision: number;
    selections: Selection[];
    primary: number;
    affinity?: "upstream";
    markedRanges?: Range[];
    pending?: { prompt: string; keys?: string[] };
    form?: Form;
    loupe?: object;
    text?: string;
    definitions?: Definition[];
  };
  /** A view with its text, and the edition of its document at which the page asked for them. */
  type State = View & { lines: string[]; edition: number | undefined };
  type MenuItem = { action: string; title: string; text?: string };
  type Definition = { lemma: string; partOfSpeech: string; senses: { definition: string }[] };

  /** The methods that carry what the user types. */
  type Input =
    | `caret/${"key" | "command" | "performAction" | "floatingCursor" | "setSelections"}`
    | `caret/${"set" | "commit" | "cancel"}MarkedText`;

  /** The params of any notification. */
  type Notice = {
    uri?: string;
    view?: string;
    scrollTop?: number;
    scrollLeft?: number;
    diagnostics?: { range: Range }[];
    animation?: { durationMs: number };
  };

  /** What each method answers. */
  type Results = {
    initialize: unknown;
    "caret/open": unknown;
    "caret/text": { text: string; revision: number };
    "caret/replace": unknown;
    "caret/setSpelling": unknown;
    "caret/configure": View;
    "caret/setViewport": View;
    "caret/setTint": Colors;
    "caret/setAutocapitalization": unknown;
    "caret/setKeymap": { bindings: Record<string, string> };
    "caret/rows": Picture;
    "caret/pointer": View;
    "caret/autoscroll": View & { scrolled: boolean };
    "caret/zoom": { lineHeight: number };
    "caret/key": View;
    "caret/command": View;
    "caret/view": View;
    "caret/setSelections": View;
    "caret/floatingCursor": View;
    "caret/setRows": View;
    "caret/setLayout": View;
    "caret/find": View;
    "caret/matches": { matches: Range[]; count: number; current: number | null };
    "caret/replaceMatches": View;
    "caret/configureMenu": unknown;
    "caret/editMenu": { items: MenuItem[] };
    "caret/performAction": View;
    "caret/setMarkedText": View;
    "caret/commitMarkedText": View;
    "caret/cancelMarkedText": View;
    "caret/setForm": Form;
    "caret/focusField": Form;
    "caret/setFormObstruction": Form;
  };
}
