import { appendFileSync, closeSync, fstatSync, ftruncateSync, openSync, readFileSync, rmSync } from "node:fs";
import { parseStored } from "./damage.ts";
import type { TurnLog } from "./store.ts";

const NEWLINE = 10;

/** One line of JSON for each turn. A turn exists once its newline does. */
export class FileTurnLog<Turn> implements TurnLog<Turn> {
  readonly stored: Turn[];
  readonly #path: string;
  readonly #beforeWrite: () => void;
  #descriptor: number | undefined;
  /** Of whole lines. */
  #size: number;
  /** Of the file as this log last saw it, which is more when a kill or a full disk tore the last line. */
  #seenSize: number;

  constructor(path: string, bytes: Buffer | undefined, beforeWrite: () => void) {
    this.#path = path;
    this.#beforeWrite = beforeWrite;
    this.#seenSize = bytes?.length ?? 0;
    this.#size = (bytes?.lastIndexOf(NEWLINE) ?? -1) + 1;
    const lines = bytes?.toString("utf8", 0, this.#size).split("\n").slice(0, -1) ?? [];
    this.stored = lines.map((line) => parseStored<Turn>(line, path));
  }

  async append(turn: Turn): Promise<boolean> {
    this.#beforeWrite();
    this.#descriptor ??= openSync(this.#path, "a");
    if (fstatSync(this.#descriptor).size !== this.#seenSize) return false;
    if (this.#seenSize > this.#size) {
      // Another writer may have put a whole line of the same length in the torn one's place.
      if (readFileSync(this.#path).includes(NEWLINE, this.#size)) return false;
      ftruncateSync(this.#descriptor, this.#size);
    }
    const line = Buffer.from(`${JSON.stringify(turn)}\n`);
    appendFileSync(this.#descriptor, line);
    this.#size += line.length;
    this.#seenSize = this.#size;
    return true;
  }

  async remove(): Promise<void> {
    this.close();
    if (this.#seenSize > 0) rmSync(this.#path, { force: true });
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}
