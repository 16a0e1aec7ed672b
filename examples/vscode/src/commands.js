"use strict";
const { execFile } = require("node:child_process");
const { dirname } = require("node:path");
const vscode = require("vscode");
const { followText } = require("./following");
const { offerRecovery, showHistory } = require("./history");
const { reviewCommands } = require("./review");
const { blame, turnCommands } = require("./turns");

/** `caretd filter` ends with this when it merged the result, but with conflicts. */
const CONFLICT_STATUS = 1;
const WORD_COMMANDS = ["moveWordForward", "moveWordBackward", "moveSubwordForward", "moveSubwordBackward"]
  .flatMap((name) => [name, `${name}AndModifySelection`])
  .concat("deleteWordForward", "deleteWordBackward");

/** @typedef {{ buffer: import("./buffer").Buffer, editor: vscode.TextEditor }} Target */

/**
 * @param {import("./session").Session} session
 * @returns {vscode.Disposable[]}
 */
function registerCommands(session) {
  let lastFormatter = "";

  /**
   * Makes a command of something that needs the active editor to be attached.
   * @template Argument
   * @param {(target: Target, argument: Argument) => unknown} action
   */
  const attached = (action) => (/** @type {Argument} */ argument) => {
    const editor = vscode.window.activeTextEditor;
    const buffer = session.bufferOf(editor?.document);
    if (editor && buffer?.isAttached) return action({ buffer, editor }, argument);
    return vscode.window.setStatusBarMessage("caretd is not attached to this editor", 3000);
  };

  /**
   * @param {"caret/command" | "caret/key"} method
   * @param {Target} target
   * @param {object} params
   */
  function perform(method, { buffer }, params) {
    buffer.inTurn(async () => {
      if (!buffer.isInStep) await buffer.settled();
      const { error } = await buffer.request(method, { ...params, view: buffer.front?.name });
      if (error) session.warn(`refused the command: ${error.message}`);
    });
  }

  /**
   * @param {Target} target
   * @param {unknown} given A shell command, if a key binding names one.
   */
  async function format({ buffer }, given) {
    const { document } = buffer;
    const command =
      (typeof given === "string" && given) ||
      vscode.workspace.getConfiguration("caretd", document).get("formatCommand", "") ||
      (await vscode.window.showInputBox({ prompt: "A shell command that filters the text", value: lastFormatter }));
    if (!command) return;
    lastFormatter = command;
    // The filter has a connection of its own, so the daemon must have all typing before it starts.
    await buffer.settled();
    await buffer.request("caret/view", { view: buffer.marks.name });
    const { path, options } = session.program;
    const file = document.uri.fsPath;
    const words = ["filter", ...options, file, "--", "sh", "-c", command];
    const run = new Promise((resolve) => {
      execFile(path, words, { cwd: dirname(file), env: { ...process.env, FILE: file } }, (error, _, complaint) => {
        if (error && error.code !== CONFLICT_STATUS)
          session.warn(`did not format: ${complaint.trim() || error.message}`);
        resolve(undefined);
      });
    });
    vscode.window.setStatusBarMessage("$(sync~spin) caretd is formatting", run);
  }

  function status() {
    const buffer = session.bufferOf(vscode.window.activeTextEditor?.document);
    const count = [...session.buffers.values()].filter((each) => each.isAttached).length;
    const here = buffer?.isAttached
      ? `This file is attached; hunks: ${buffer.hunks.list.length}; conflicts: ${buffer.hunks.conflicts}.`
      : `This editor is left to VS Code${buffer?.leftBecause ? `: ${buffer.leftBecause}` : ""}.`;
    const state = session.fault ? `is ${session.fault}.` : `has ${count} of this window's files.`;
    return vscode.window.showInformationMessage(`caretd ${state} ${here}`.replaceAll("](", "] ("));
  }

  /** @type {Record<string, (argument: any) => unknown>} */
  const commands = {
    status,
    reconnect: () => session.reconnect(false),
    redo: attached(({ buffer }) => buffer.undoing.redo()),
    keepAllHunksEverywhere: async () => {
      await session.connection?.request("caret/resolveAllHunks", {
        use: "current",
        kinds: ["change"],
        everywhere: true,
      });
      session.changed();
    },
    format: attached(format),
    key: attached((target, key) => perform("caret/key", target, { key })),
    command: attached((target, command) =>
      perform("caret/command", target, typeof command === "string" ? { command } : command),
    ),
    history: attached(showHistory),
    ...turnCommands(session),
    blame: attached((target) => blame(session, target)),
    followText: attached(({ buffer }) => followText(session, buffer, buffer.front)),
    recover: attached(
      async ({ buffer }) => (await offerRecovery(buffer)) || session.tell("has nothing to recover here"),
    ),
  };
  for (const [name, run] of Object.entries(reviewCommands)) commands[name] = attached(run);
  for (const command of WORD_COMMANDS) commands[command] = () => commands.command(command);

  return Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`caretd.${name}`, run));
}

module.exports = { registerCommands };
