import { Daemon } from "./daemon.js";
import { FindBar } from "./find-bar.js";
import { Form } from "./form.js";
import { NOTE, rewritten, SAMPLE, SCRIPTS } from "./sample.js";
import { TextView } from "./text-view.js";

const DOCUMENTS = [
  { uri: "untitled:notes", text: SAMPLE, ids: ["left", "right"] },
  { uri: "untitled:scripts", text: SCRIPTS, ids: ["proportional", "grid"] },
];
const TINTS = ["#3b82f6", "#ea580c"];
const FIELDS = { name: "", street: "", town: "", note: NOTE };

/** @param {string} id */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} message */
function complain(message) {
  element("status").textContent = message;
}

addEventListener("unhandledrejection", (event) => complain(String(event.reason?.message)));
export const daemon = await Daemon.connect(() => complain("The daemon is gone. Run make playground again."));

/** @type {Record<string, TextView>} */
export const views = {};

/**
 * @param {string} id
 * @param {string} uri
 * @param {string} tint
 */
async function show(id, uri, tint) {
  const view = new TextView(daemon, element(id), uri);
  views[id] = view;
  view.host.style.setProperty("--tint", tint);
  [view.colors] = await Promise.all([view.send("caret/setTint", { tint }), view.keys.bind("cocoa")]);
  return view;
}

/** @type {TextView[]} */
const shared = [];
for (const { uri, text, ids } of DOCUMENTS) {
  await daemon.request("caret/open", { uri, text });
  for (const [index, id] of ids.entries()) shared.push(await show(id, uri, TINTS[index]));
  daemon.request("caret/setSpelling", { uri });
}

/** The view that the tools act on: the last of those to have had the focus. */
let current = views.left;
const findBar = new FindBar(/** @type {HTMLFormElement} */ (element("find")), current);
for (const view of shared) {
  view.onDraw = () => {
    const prompt = current.state?.pending?.prompt ?? "";
    // A screen reader speaks each change.
    if (element("pending").textContent !== prompt) element("pending").textContent = prompt;
    findBar.refresh(view);
  };
  view.keys.field.addEventListener("focus", () => {
    current = view;
    findBar.turnTo(view);
  });
}
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.key !== "f" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  findBar.focus();
});
element("profile").addEventListener("change", (event) => {
  for (const view of shared) view.keys.bind(/** @type {HTMLSelectElement} */ (event.target).value);
});

const fields = [];
for (const [id, text] of Object.entries(FIELDS)) {
  await daemon.request("caret/open", { uri: `untitled:form-${id}`, text });
  const field = await show(id, `untitled:form-${id}`, "#0d9488");
  field.send("caret/setAutocapitalization", { mode: field.isSingleLine ? "words" : "sentences" });
  fields.push(field);
}
new Form(daemon, fields, { scroller: element("scroller"), content: element("content"), keyboard: element("keyboard") });

/**
 * A button that leaves the focus where it is. It heeds a second finger too, for which browsers send no click.
 * @param {string} id
 * @param {() => void} action
 */
function button(id, action) {
  element(id).addEventListener("mousedown", (event) => event.preventDefault());
  element(id).addEventListener("pointerup", (event) => event.button === 0 && action());
  element(id).addEventListener("click", (event) => event.detail === 0 && action());
}

button("rewrite", async () => {
  const { uri } = current.name;
  const { text, revision } = await daemon.request("caret/text", { uri });
  await daemon.request("caret/replace", { uri, text: rewritten(text), baseRevision: revision });
});
button("revert", () => {
  const focused = Object.values(views).find(({ keys }) => keys.hasFocus) ?? current;
  focused.input("caret/command", { command: "revertReplacement" });
});
button("rotate", () => element("phone").classList.toggle("landscape"));
