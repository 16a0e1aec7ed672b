/** An error that the daemon answered with. */
export class Refusal extends Error {
  /** @param {{ message: string, data?: { reason?: string } }} error */
  constructor(error) {
    super(error.message);
    this.reason = error.data?.reason;
  }
}

/** The methods that change no text, selection or search. */
const READING = new Set(
  ["view", "text", "rows", "matches", "editMenu", "setRows", "setLayout", "setViewport"].map((name) => `caret/${name}`),
);

/** A JSON-RPC connection to caretd, through the bridge. Messages take effect in the order sent. */
export class Daemon {
  /** @type {Map<number, { resolve: (result: never) => void, reject: (error: Error) => void }>} */
  waiting = new Map();
  /** @type {((method: string, params: Caret.Notice) => void)[]} */
  listeners = [];
  /**
   * For each document, the id of the last request that may have changed it or one of its views. The page is the daemon's
   * only client, so an answer is up to date for as long as that stays the same.
   * @type {Map<string | undefined, number>}
   */
  editions = new Map();
  #lastId = 0;
  #socket;

  /** @param {() => void} onClose */
  static async connect(onClose) {
    const socket = new WebSocket(new URL("daemon", location.href.replace(/^http/, "ws")));
    socket.addEventListener("close", onClose);
    await new Promise((resolve) => socket.addEventListener("open", resolve));
    const daemon = new Daemon(socket);
    await daemon.request("initialize", { capabilities: { experimental: { caret: {} } } });
    return daemon;
  }

  /** @param {WebSocket} socket */
  constructor(socket) {
    this.#socket = socket;
    socket.addEventListener("message", (event) => this.#receive(event.data));
  }

  /**
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {{ uri?: string, [name: string]: unknown }} params
   * @returns {Promise<Caret.Results[Method]>}
   */
  request(method, params) {
    const id = ++this.#lastId;
    if (!READING.has(method)) this.editions.set(params.uri, id);
    this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** @param {string} data */
  #receive(data) {
    const message = JSON.parse(data);
    if (message.method) {
      for (const listener of this.listeners) listener(message.method, message.params);
      return;
    }
    const request = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.error) request?.reject(new Refusal(message.error));
    else request?.resolve(/** @type {never} */ (message.result));
  }
}
