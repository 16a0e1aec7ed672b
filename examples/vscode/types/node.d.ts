// What this extension uses of Node.js, declared here so that checking it needs nothing from npm.
declare function setTimeout(action: () => void, milliseconds: number): number;
declare function clearTimeout(timer: number | undefined): void;
declare const process: { env: Record<string, string | undefined> };

declare module "node:crypto" {
  function createHash(name: string): { update(text: string): { digest(form: "hex"): string } };
}

declare module "node:child_process" {
  type Failure = Error & { code?: string | number };
  interface Child {
    stdin: { write(text: string): void; end(): void; on(event: "error", listener: () => void): void };
    stdout: { setEncoding(name: "utf8"): void; on(event: "data", listener: (chunk: string) => void): void };
    stderr: { on(event: "data", listener: (chunk: Uint8Array) => void): void };
    on(event: "error", listener: (error: Failure) => void): void;
    on(event: "close", listener: () => void): void;
  }
  function spawn(program: string, words: string[]): Child;
  function execFile(
    program: string,
    words: string[],
    options: { cwd: string; env: Record<string, string | undefined> },
    done: (error: Failure | null, stdout: string, stderr: string) => void,
  ): Child;
}

declare module "node:fs" {
  type Stats = { size: number; atime: Date; mtime: Date; mtimeMs: number; ctimeMs: number };
  type FSWatcher = { close(): void; on(event: "error", listener: () => void): void };
  function watch(path: string, listener: (kind: string, name: string | null) => void): FSWatcher;
  function realpathSync(path: string): string;
  function existsSync(path: string): boolean;
  function readFileSync(path: string): Uint8Array;
  function writeFileSync(path: string, bytes: Uint8Array): void;
  function statSync(path: string, options: { throwIfNoEntry: false }): Stats | undefined;
  function utimesSync(path: string, accessed: Date, modified: Date): void;
}

declare module "node:timers/promises" {
  function setTimeout(milliseconds: number): Promise<void>;
}

declare module "node:path" {
  function basename(path: string): string;
  function dirname(path: string): string;
}
