const FONT = '"DejaVu Sans Mono", Menlo, Consolas, monospace';
const INK = "#1d2433";
const PAPER = "#ffffff";
const MISSPELLED = "#e5484d";
/** As parts of a row's height. */
const FONT_SIZE = 0.625;
const BASELINE = 0.72;
/** A column is as wide as a letter of that font. */
export const COLUMN_WIDTH = FONT_SIZE * 0.602;

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * Draws what `caret/rows` gave.
 * @param {Pen} pen
 * @param {Caret.Picture} picture
 * @param {boolean} showsControls
 */
export function paint(pen, picture, showsControls) {
  for (const other of picture.views) fill(pen, other.highlights, other.colors.highlight);
  if (showsControls) fill(pen, picture.highlights, picture.colors.highlight);
  pen.font = `${picture.lineHeight * FONT_SIZE}px ${FONT}`;
  pen.fillStyle = INK;
  for (const row of picture.rows) {
    for (const run of row.runs) write(pen, run, row.y + picture.lineHeight * BASELINE);
  }
  underline(pen, picture.misspellings, MISSPELLED, [2, 2]);
  underline(pen, picture.marked, picture.colors.caret, []);
  for (const other of picture.views) fill(pen, other.carets, other.colors.caret);
  if (!showsControls || picture.controlsHidden) return;
  fill(pen, [picture.caret, ...picture.otherCarets], picture.colors.caret);
  if (picture.handles) {
    const { start, end } = picture.handles;
    handle(pen, start, start.y + start.width / 2, picture.colors.handles);
    handle(pen, end, end.y + end.height - end.width / 2, picture.colors.handles);
  }
}

/**
 * Draws the caret's surroundings larger, where the finger does not hide them.
 * @param {Pen} pen
 * @param {Caret.Picture} picture
 * @param {number} width the canvas's
 */
export function paintLoupe(pen, picture, width) {
  const { caret, lineHeight } = picture;
  const reach = 2.5 * lineHeight;
  const x = Math.max(reach, Math.min(caret.x, width - reach));
  const y = caret.y + (caret.y > 2.5 * lineHeight ? -1.5 : 2.5) * lineHeight;
  pen.save();
  pen.beginPath();
  pen.roundRect(x - reach, y - 0.8 * lineHeight, 2 * reach, 1.6 * lineHeight, lineHeight);
  pen.fillStyle = PAPER;
  pen.strokeStyle = picture.colors.caret;
  pen.lineWidth = 3;
  pen.stroke();
  pen.fill();
  pen.clip();
  pen.translate(x, y);
  pen.scale(1.4, 1.4);
  pen.translate(-caret.x, -caret.y - lineHeight / 2);
  paint(pen, picture, true);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Caret.Picture} picture
 * @param {number} width the canvas's
 * @param {number} height
 */
export function paintScrollBar(pen, { scrollTop, contentHeight }, width, height) {
  if (contentHeight <= height) return;
  const scale = height / contentHeight;
  pen.fillStyle = `${INK}30`;
  pen.beginPath();
  pen.roundRect(width - 7, Math.max(0, scrollTop) * scale + 4, 4, Math.max(12, height * scale - 8), 2);
  pen.fill();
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
