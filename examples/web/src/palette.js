const FORCED = matchMedia("(forced-colors: active)");
const DARK = matchMedia("(prefers-color-scheme: dark)");

/**
 * @typedef {object} Palette
 * @property {string} ink
 * @property {string} paper
 * @property {string} misspelled
 * @property {string} match
 * @property {boolean} isForced whether the user's own colours stand in for every tint
 */

/**
 * The colours that the style sheet, or the user, gives to `host`. A canvas does not follow them by itself.
 * @param {HTMLElement} host
 * @returns {Palette}
 */
export function paletteOf(host) {
  const style = getComputedStyle(host);
  const [ink, paper, isForced] = [style.color, style.backgroundColor, FORCED.matches];
  const named = (/** @type {string} */ name) => (isForced ? ink : style.getPropertyValue(name));
  return { ink, paper, misspelled: named("--alarm"), match: named("--match"), isForced };
}

/** @param {() => void} listener */
export function onPaletteChange(listener) {
  for (const query of [FORCED, DARK]) query.addEventListener("change", listener);
}
