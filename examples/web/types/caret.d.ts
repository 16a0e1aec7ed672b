/** The part of caretd's protocol that the page reads. protocol/openrpc.json has all of it. */
declare namespace Caret {
  type Point = { x: number; y: number };
  type Rect = Point & { width: number; height: number };
  type Colors = { caret: string; handles: string; highlight: string };
  type Run = { text: string; direction: "ltr" | "rtl"; x: number; width: number };

  type Picture = {
    rows: { y: number; runs: Run[] }[];
    caret: Rect;
    otherCarets: Rect[];
    highlights: Rect[];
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
  type View = { form?: Form; loupe?: object };

  /** The params of any notification. */
  type Notice = {
    uri?: string;
    view?: string;
    scrollTop?: number;
    scrollLeft?: number;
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
    "caret/performAction": View & { text?: string };
    "caret/setMarkedText": View;
    "caret/commitMarkedText": View;
    "caret/cancelMarkedText": View;
    "caret/setForm": Form;
    "caret/focusField": Form;
    "caret/setFormObstruction": Form;
  };
}
