import { randomBytes } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { AwsBucket } from "./aws-bucket.ts";
import { type AwsTable, type Item, itemKey } from "./aws-table.ts";
import { keys } from "./keys.ts";
import type { TurnLog } from "./store.ts";

/** DynamoDB charges for each KB, once to write and once to delete. Past this size, S3 costs less. */
const LARGEST_ITEM_BYTES = 8_000;
/** The position of the item which says that the episode has objects in the bucket. */
const SPILLED = -1;

interface Place {
  bucket: AwsBucket;
  table: AwsTable;
  run: string;
  episode: string;
}

const partitionOf = ({ run, episode }: Place) => `turns/${run}/${episode}`;
const folderOf = ({ run, episode }: Place) => `${keys.turns(run)}${episode}/`;
const positionOf = (item: Item) => Number(item.sk?.N);

async function textOf(place: Place, item: Item): Promise<string | undefined> {
  if (item.body?.B) return inflateRawSync(item.body.B).toString();
  return place.bucket.read(`${folderOf(place)}${positionOf(item)}.${item.writer?.S}.json`);
}

/** One item for each turn, in a partition of the episode's own. */
export class AwsTurnLog<Turn> implements TurnLog<Turn> {
  readonly stored: Turn[];
  readonly #place: Place;
  /** Lets the SDK's retry of a write tell its own first attempt from another worker's. */
  readonly #writer = randomBytes(6).toString("hex");
  readonly #positions: Set<number>;
  #next: number;

  static async open<Turn>(place: Place): Promise<AwsTurnLog<Turn>> {
    const items = await place.table.query(partitionOf(place));
    const stored: Turn[] = [];
    for (const item of items.filter((one) => positionOf(one) !== SPILLED)) {
      // A gap is what a half-finished removal leaves.
      const text = positionOf(item) === stored.length ? await textOf(place, item) : undefined;
      if (text === undefined) break;
      stored.push(JSON.parse(text));
    }
    return new AwsTurnLog(place, stored, items.map(positionOf));
  }

  private constructor(place: Place, stored: Turn[], positions: number[]) {
    this.stored = stored;
    this.#place = place;
    this.#positions = new Set(positions);
    this.#next = stored.length;
  }

  async append(turn: Turn): Promise<boolean> {
    const { bucket, table } = this.#place;
    const text = JSON.stringify(turn);
    const body = deflateRawSync(text);
    const writer = { S: this.#writer };
    const object = body.length > LARGEST_ITEM_BYTES ? await this.#spill(text) : undefined;
    const written = await table.put({
      Item: { ...this.#key(this.#next), writer, ...(!object && { body: { B: body } }) },
      ConditionExpression: "attribute_not_exists(pk) OR writer = :writer",
      ExpressionAttributeValues: { ":writer": writer },
    });
    if (written) this.#positions.add(this.#next++);
    else if (object) await bucket.delete(object);
    return written !== undefined;
  }

  async remove({ afterCrash = false } = {}): Promise<void> {
    const { bucket, table } = this.#place;
    const folder = folderOf(this.#place);
    // A writer may have died with its object stored, just after a duplicate of it deleted the marker.
    if (afterCrash || this.#positions.has(SPILLED)) {
      await Promise.all((await bucket.list(folder)).map((name) => bucket.delete(folder + name)));
    }
    await table.delete([...this.#positions].map((position) => this.#key(position)));
  }

  close(): void {}

  /** The marker goes first, so that `remove` also finds an object whose writer died before storing its item. */
  async #spill(text: string): Promise<string> {
    const { bucket, table } = this.#place;
    if (!this.#positions.has(SPILLED)) await table.put({ Item: this.#key(SPILLED) });
    this.#positions.add(SPILLED);
    const object = `${folderOf(this.#place)}${this.#next}.${this.#writer}.json`;
    await bucket.write(object, text);
    return object;
  }

  #key(position: number): Item {
    return itemKey(partitionOf(this.#place), position);
  }
}
