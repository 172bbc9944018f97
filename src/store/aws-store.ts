import { randomInt } from "node:crypto";
import type { Halt } from "../model/halt.ts";
import { AwsBucket } from "./aws-bucket.ts";
import { AwsTable, type Item, itemKey } from "./aws-table.ts";
import { AwsTurnLog } from "./aws-turn-log.ts";
import type { RunControl, SpendReport, Store, TurnLog } from "./store.ts";

/** Every sync pays for the whole of the run's item, by the KB. */
const LONGEST_MESSAGE = 2_000;
/**
 * The run's item holds each worker's last report, so that one sent twice counts once. Workers share this many places,
 * which keeps the item within a KB. A report counts twice only if another worker takes its place between the two tries.
 */
const REPORT_PLACES = 64;

/** What only a run in the cloud has. */
interface RunClaim {
  /** The execution that claimed the run last. It may have ended since. */
  owner?: string;
  /** Episodes played, for a progress bar. It misses the last few of a worker that died. */
  played: number;
  /** The first thing that went wrong without halting the run. */
  fault?: string;
}

const runKey = (run: string) => itemKey(`run/${run}`, 0);
const number = (value: number) => ({ N: String(value) });
/** Whole numbers add up exactly. */
const nanodollars = (usd: number) => number(Math.round(usd * 1e9));

const controlOf = ({ spent, budgetUsd, resumes, halt }: Item): RunControl => ({
  spentUsd: Number(spent?.N ?? 0) / 1e9,
  budgetUsd: budgetUsd?.N ? Number(budgetUsd.N) : null,
  resumes: Number(resumes?.N ?? 0),
  halt: JSON.parse(halt?.S ?? "null"),
});

/** Records in S3. Turns, and what a run's workers share, in DynamoDB. */
export class AwsStore extends AwsBucket implements Store {
  readonly #table: AwsTable;
  readonly #lastReport = `r${randomInt(REPORT_PLACES)}`;

  constructor({ bucket, table }: { bucket: string; table: string }) {
    super(bucket);
    this.#table = new AwsTable(table);
  }

  openTurns<Turn>(run: string, episode: string): Promise<TurnLog<Turn>> {
    return AwsTurnLog.open({ bucket: this, table: this.#table, run, episode });
  }

  async readControl(run: string): Promise<RunControl> {
    return controlOf(await this.#table.get(runKey(run)));
  }

  async resetControl(run: string, { spentUsd, budgetUsd, resumes }: Omit<RunControl, "halt">): Promise<void> {
    await this.#table.update(
      runKey(run),
      "SET spent = :spent, budgetUsd = :budget, resumes = :resumes REMOVE halt, fault",
      {
        ":spent": nanodollars(spentUsd),
        ":budget": budgetUsd === null ? { NULL: true } : number(budgetUsd),
        ":resumes": number(resumes),
      },
    );
  }

  async addSpend(run: string, { id, usd, played }: SpendReport): Promise<RunControl> {
    const added = await this.#table.update(
      runKey(run),
      `ADD spent :spent, played :played SET ${this.#lastReport} = :id`,
      { ":spent": nanodollars(usd), ":played": number(played), ":id": { S: id } },
      `attribute_not_exists(${this.#lastReport}) OR ${this.#lastReport} <> :id`,
    );
    return added ? controlOf(added) : this.readControl(run);
  }

  async halt(run: string, { reason, message }: Halt): Promise<void> {
    await this.#setOnce(run, "halt", JSON.stringify({ reason, message: message.slice(0, LONGEST_MESSAGE) }));
  }

  async noteFault(run: string, message: string): Promise<void> {
    await this.#setOnce(run, "fault", message.slice(0, LONGEST_MESSAGE));
  }

  async readClaim(run: string): Promise<RunClaim> {
    const { claimedBy, played, fault } = await this.#table.get(runKey(run));
    return { owner: claimedBy?.S, played: Number(played?.N ?? 0), fault: fault?.S };
  }

  /** False when another execution has claimed the run since `previous` was read. */
  async claim(run: string, owner: string, previous = owner): Promise<boolean> {
    const claimed = await this.#table.update(
      runKey(run),
      "SET claimedBy = :owner",
      { ":owner": { S: owner }, ":previous": { S: previous } },
      "attribute_not_exists(claimedBy) OR claimedBy = :owner OR claimedBy = :previous",
    );
    return claimed !== undefined;
  }

  async #setOnce(run: string, name: "halt" | "fault", text: string): Promise<void> {
    await this.#table.update(runKey(run), `SET ${name} = if_not_exists(${name}, :text)`, { ":text": { S: text } });
  }
}
