"use strict";
// A project's turns: their list, the diff of one, and who wrote a line.
const vscode = require("vscode");

const SCHEME = "caretd-turn";

/** @typedef {import("./session").Session} Session */
/** @typedef {"hunk" | "file" | undefined} Scope Undefined for the whole turn. */
/** @typedef {{ uri: vscode.Uri, line: number }} Place */

/** @type {Map<string, Caret.ShownTurn>} The turns that are shown, by the URI of their diff. */
const shown = new Map();

/**
 * Lists the turns of the active file's project, or else of the first folder's, and shows the one that is chosen.
 * @param {Session} session
 */
async function showTurns(session) {
  const active = vscode.window.activeTextEditor?.document.uri;
  const file = active?.scheme === "file" ? active.toString() : shown.get(String(active))?.root;
  const uri = file ?? vscode.workspace.workspaceFolders?.at(0)?.uri.toString();
  if (!uri) return session.tell("needs a file or a folder of the project to be open");
  const answer = await session.ask("caret/turns", { uri });
  if (!answer) return;
  // In a label, $(name) would be an icon.
  const items = answer.turns.map(({ id, row }) => ({
    id,
    label: row.replace(/ +/g, " ").replace(/\$\([\w~-]+\)/g, "\\$&"),
  }));
  const placeHolder = items.length > 0 ? "A turn to show" : "This project has no turns yet";
  const chosen = await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  const turn = chosen && (await session.ask("caret/showTurn", { uri, turn: chosen.id }));
  if (!turn) return;
  const query = encodeURIComponent(`${turn.revision} ${turn.root}`);
  const address = vscode.Uri.parse(`${SCHEME}:Turn ${turn.id}.diff?${query}`);
  shown.set(address.toString(), turn);
  await vscode.commands.executeCommand("vscode.open", address, { preview: false });
}

/**
 * The params for a part of the turn in a diff: at a lens, or else at the cursor.
 * @param {Scope} scope
 * @param {Place | undefined} place
 */
function part(scope, place) {
  const editor = vscode.window.activeTextEditor;
  const turn = shown.get(String(place?.uri ?? editor?.document.uri));
  const line = place?.line ?? editor?.selection.active.line;
  if (!turn) vscode.window.setStatusBarMessage("caretd: this editor shows no turn", 3000);
  return turn && { uri: turn.root, turn: turn.id, ...(scope && { scope, line, revision: turn.revision }) };
}

/** @type {(session: Session, scope: Scope) => (place?: Place) => Promise<void>} */
const keep = (session, scope) => async (place) => {
  const params = part(scope, place);
  const result = params && (await session.ask("caret/keepTurn", params));
  if (result) session.tell(`says: hunks kept: ${result.resolved}`);
  session.changed();
};

/** @type {(session: Session, scope: Scope) => (place?: Place) => Promise<void>} */
const takeBack = (session, scope) => async (place) => {
  const params = part(scope, place);
  const result = params && (await session.ask("caret/undoTurn", params));
  if (!result) return;
  const rows = result.files.filter(({ problem }) => problem).map(({ row }) => row);
  if (rows.length > 0) session.warn(`says: ${result.summary} ${rows.join("; ")}`);
  else session.tell(`says: ${result.summary}`);
  session.changed();
};

/** @type {(session: Session, target: import("./commands").Target) => Promise<void>} */
async function blame(session, { buffer, editor }) {
  const answer = await buffer.ask("caret/blame", { line: editor.selection.active.line });
  if (answer) session.tell(`says: ${answer.lines.at(0)?.row ?? "nobody has written this line"}`);
}

/** @param {vscode.TextDocument} document */
function provideCodeLenses({ uri }) {
  /** @type {(line: number, scope: string) => vscode.CodeLens[]} */
  const pair = (line, scope) =>
    Object.entries({ keep: "Keep", takeBack: "Take Back" }).map(
      ([verb, title]) =>
        new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
          title: `${title} ${scope || "Turn"}`,
          command: `caretd.${verb}Turn${scope}`,
          arguments: [{ uri, line }],
        }),
    );
  return (shown.get(uri.toString())?.patch ?? "").split("\n").flatMap((text, line) => {
    if (text.startsWith("diff --git ")) return [...(line === 0 ? pair(0, "") : []), ...pair(line, "File")];
    return text.startsWith("@@ ") ? pair(line, "Hunk") : [];
  });
}

/** @param {Session} session */
const turnCommands = (session) => ({
  turns: () => showTurns(session),
  keepTurn: keep(session, undefined),
  keepTurnFile: keep(session, "file"),
  keepTurnHunk: keep(session, "hunk"),
  takeBackTurn: takeBack(session, undefined),
  takeBackTurnFile: takeBack(session, "file"),
  takeBackTurnHunk: takeBack(session, "hunk"),
});

const registerTurns = () => [
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    // A CR by itself would end a line here, and not in the daemon's count.
    provideTextDocumentContent: (uri) => shown.get(uri.toString())?.patch.replace(/\r(?!\n)/g, "␍") ?? "",
  }),
  vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, { provideCodeLenses }),
  vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && shown.delete(uri.toString())),
];

module.exports = { blame, registerTurns, turnCommands };
