const FONT = '"DejaVu Sans Mono", Menlo, Consolas, monospace';
/** As parts of a row's height. */
const FONT_SIZE = 0.625;
const BASELINE = 0.72;
/** A column is as wide as a letter of that font. */
export const COLUMN_WIDTH = FONT_SIZE * 0.602;

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./palette.js").Palette} Palette */

/**
 * Draws a picture, as `caret/rows` gives it.
 * @param {Pen} pen
 * @param {Caret.Picture} picture
 * @param {Palette} palette
 * @param {{ selection: boolean, handles: boolean }} shows
 */
export function paint(pen, picture, palette, shows) {
  const tint = palette.isForced ? palette.ink : picture.colors.caret;
  if (palette.isForced) {
    // Only the user's ink is sure to stand out, so shapes tell these apart.
    outline(pen, picture.matches ?? [], palette.ink, [2, 2]);
    if (shows.selection) faintly(pen, () => fill(pen, picture.highlights, palette.ink));
    if (shows.selection) outline(pen, picture.highlights, palette.ink, []);
  } else {
    fill(pen, picture.matches ?? [], palette.match);
    for (const other of picture.views) fill(pen, other.highlights, other.colors.highlight);
    if (shows.selection) fill(pen, picture.highlights, picture.colors.highlight);
  }
  pen.font = `${picture.lineHeight * FONT_SIZE}px ${FONT}`;
  pen.fillStyle = palette.ink;
  for (const row of picture.rows) {
    for (const run of row.runs) write(pen, run, row.y + picture.lineHeight * BASELINE);
  }
  underline(pen, picture.misspellings, palette.misspelled, [2, 2]);
  underline(pen, picture.marked, tint, []);
  for (const other of picture.views) {
    if (palette.isForced) faintly(pen, () => fill(pen, other.carets, palette.ink));
    else fill(pen, other.carets, other.colors.caret);
  }
  if (!shows.selection || picture.controlsHidden) return;
  if (picture.floatingCaret) faintly(pen, () => fill(pen, [picture.caret], tint));
  fill(pen, [picture.floatingCaret ?? picture.caret, ...picture.otherCarets], tint);
  if (picture.handles && shows.handles) {
    const { start, end } = picture.handles;
    handle(pen, start, start.y + start.width / 2, tint);
    handle(pen, end, end.y + end.height - end.width / 2, tint);
  }
}

/**
 * Draws the caret's surroundings larger, where the finger does not hide them.
 * @param {Pen} pen
 * @param {Caret.Picture} picture
 * @param {Palette} palette
 * @param {number} width the canvas's
 */
export function paintLoupe(pen, picture, palette, width) {
  const { caret, lineHeight } = picture;
  const reach = 2.5 * lineHeight;
  const x = Math.max(reach, Math.min(caret.x, width - reach));
  const y = caret.y + (caret.y > 2.5 * lineHeight ? -1.5 : 2.5) * lineHeight;
  pen.save();
  pen.beginPath();
  pen.roundRect(x - reach, y - 0.8 * lineHeight, 2 * reach, 1.6 * lineHeight, lineHeight);
  pen.fillStyle = palette.paper;
  pen.strokeStyle = palette.isForced ? palette.ink : picture.colors.caret;
  pen.lineWidth = 3;
  pen.stroke();
  pen.fill();
  pen.clip();
  pen.translate(x, y);
  pen.scale(1.4, 1.4);
  pen.translate(-caret.x, -caret.y - lineHeight / 2);
  paint(pen, picture, palette, { selection: true, handles: true });
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Caret.Picture} picture
 * @param {Palette} palette
 * @param {number} width the canvas's
 * @param {number} height
 */
export function paintScrollBar(pen, { scrollTop, contentHeight }, palette, width, height) {
  if (contentHeight <= height) return;
  const scale = height / contentHeight;
  pen.fillStyle = palette.ink;
  pen.beginPath();
  pen.roundRect(width - 7, Math.max(0, scrollTop) * scale + 4, 4, Math.max(12, height * scale - 8), 2);
  faintly(pen, () => pen.fill());
}

/**
 * @param {Pen} pen
 * @param {() => void} draw
 */
function faintly(pen, draw) {
  pen.globalAlpha = 0.3;
  draw();
  pen.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {Caret.Rect[]} rects
 * @param {string} color
 * @param {number[]} dashes
 */
function outline(pen, rects, color, dashes) {
  pen.strokeStyle = color;
  pen.lineWidth = 1;
  pen.setLineDash(dashes);
  for (const { x, y, width, height } of rects) pen.strokeRect(x, y, width, height);
  pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Caret.Run} run
 * @param {number} baseline
 */
function write(pen, run, baseline) {
  pen.save();
  pen.direction = run.direction;
  pen.textAlign = "left";
  pen.translate(run.x, baseline);
  pen.scale(run.width / (pen.measureText(run.text).width || 1), 1);
  pen.fillText(run.text, 0, 0);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Caret.Rect[]} rects
 * @param {string} color
 */
function fill(pen, rects, color) {
  pen.fillStyle = color;
  for (const { x, y, width, height } of rects) pen.fillRect(x, y, width, height);
}

/**
 * @param {Pen} pen
 * @param {Caret.Rect[]} rects
 * @param {string} color
 * @param {number[]} dashes
 */
function underline(pen, rects, color, dashes) {
  pen.strokeStyle = color;
  pen.lineWidth = 2;
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const { x, y, width, height } of rects) {
    pen.moveTo(x, y + height * 0.88);
    pen.lineTo(x + width, y + height * 0.88);
  }
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Caret.Rect} rect
 * @param {number} knobY
 * @param {string} color
 */
function handle(pen, rect, knobY, color) {
  const middle = rect.x + rect.width / 2;
  fill(pen, [{ ...rect, x: middle - 1, width: 2 }], color);
  pen.beginPath();
  pen.arc(middle, knobY, rect.width / 2, 0, 2 * Math.PI);
  pen.fill();
}
