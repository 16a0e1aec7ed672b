const GRAPHEMES = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/**
 * @typedef {{ start: number, end: number, left: number, right: number }} Cell One grapheme, as it is drawn.
 * @typedef {{ character: number, x: number }} Stop
 * @typedef {{ line: number, y: number, start: number, end: number, isLast: boolean, isRightToLeft: boolean,
 *   cells: Cell[], stops: Stop[] }} Row
 */

/**
 * Asks the browser how it has laid out one line of the text. Lengths are measured from the corner of its parent.
 * @param {HTMLElement} paragraph holds one text node, or nothing
 * @param {number} line
 * @param {number} lineHeight
 * @returns {Row[]}
 */
export function measure(paragraph, line, lineHeight) {
  const box = paragraph.getBoundingClientRect();
  const isRightToLeft = paragraph.matches(":dir(rtl)");
  const range = document.createRange();
  /** @type {Map<number, Cell[]>} */
  const rows = new Map();
  let number = 0;
  for (const { index, segment } of GRAPHEMES.segment(paragraph.textContent ?? "")) {
    const end = index + segment.length;
    range.setStart(paragraph.childNodes[0], index);
    range.setEnd(paragraph.childNodes[0], end);
    // At a wrap there may be an empty rectangle on the other row too.
    const [rect = new DOMRect(box.x, box.y)] = [...range.getClientRects()].sort((a, b) => b.width - a.width);
    number = Math.max(number, Math.floor((rect.y + rect.height / 2 - box.y) / lineHeight));
    if (!rows.has(number)) rows.set(number, []);
    rows.get(number)?.push({ start: index, end, left: rect.left - box.x, right: rect.right - box.x });
  }
  if (rows.size === 0) rows.set(0, []);
  return [...rows].map(([number, cells], index) => ({
    line,
    y: paragraph.offsetTop + number * lineHeight,
    start: cells[0]?.start ?? 0,
    end: cells.at(-1)?.end ?? 0,
    isLast: index === rows.size - 1,
    isRightToLeft,
    cells,
    stops: cells.length > 0 ? stops(cells, isRightToLeft) : [{ character: 0, x: isRightToLeft ? box.width : 0 }],
  }));
}

/**
 * Where the caret stands before each cell, and after the last. That is the edge which two neighbours share. Where two
 * directions meet they share none, and it stays with the one that runs as the paragraph does, as on the daemon's grid.
 * @param {Cell[]} cells
 * @param {boolean} isRightToLeft
 */
function stops(cells, isRightToLeft) {
  const [front, back] = /** @type {("left" | "right")[]} */ (isRightToLeft ? ["right", "left"] : ["left", "right"]);
  const meet = (/** @type {number} */ a, /** @type {number} */ b) => Math.abs(a - b) < 0.5;
  const byPlace = cells.toSorted((a, b) => (isRightToLeft ? b.right - a.right : a.left - b.left));
  const found = [{ character: cells[0].start, x: byPlace[0][front] }];
  for (const [index, next] of cells.slice(1).entries()) {
    const cell = cells[index];
    let x = meet(found[index].x, cell[front]) ? cell[back] : next[front];
    if (meet(cell[front], next[back]) && !meet(cell[back], next[front])) x = cell[front];
    found.push({ character: next.start, x });
  }
  return [...found, { character: cells[cells.length - 1].end, x: byPlace[byPlace.length - 1][back] }];
}
