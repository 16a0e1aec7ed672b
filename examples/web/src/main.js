import { Daemon } from "./daemon.js";
import { Form } from "./form.js";
import { NOTE, rewritten, SAMPLE } from "./sample.js";
import { TextView } from "./text-view.js";

const SHARED = "untitled:notes";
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
  await Promise.all([view.send("caret/setTint", { tint }), view.keys.bind()]);
  return view;
}

await daemon.request("caret/open", { uri: SHARED, text: SAMPLE });
await show("left", SHARED, "#2563eb");
await show("right", SHARED, "#ea580c");
daemon.request("caret/setSpelling", { uri: SHARED });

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
  const { text, revision } = await daemon.request("caret/text", { uri: SHARED });
  await daemon.request("caret/replace", { uri: SHARED, text: rewritten(text), baseRevision: revision });
});
button("revert", () => views.left.input("caret/command", { command: "revertReplacement" }));
button("rotate", () => element("phone").classList.toggle("landscape"));
