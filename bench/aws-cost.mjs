// What a run would cost on AWS: the stack's requests and time, counted in moto, at us-east-1 list prices.
import assert from "node:assert/strict";
import { SFN } from "@aws-sdk/client-sfn";
import { most, withCloud } from "./support/cloud-run.mjs";
import { sum } from "./support/family.mjs";
import { median } from "./support/measure.mjs";

const EPISODES = 200;
const CALLS = 14;
const CALL_MS = 2_000;
const PROBES = 3;
const TARGET_USD = 0.05;
const MB_PER_CORE = 1769;
/** Allowances for what the gateway cannot see: the run's own item, and the lines that Lambda adds to a log. */
const RUN_ITEM_BYTES = 400;
const PLATFORM_LOG_BYTES = 1_000;
/** An allowance for the twenty or so requests to S3 and DynamoDB that an invocation makes in sequence. */
const STORAGE_WAIT_MS = 1_000;

const itemBytes = (item) =>
  sum(
    Object.entries(item),
    ([name, { S, N, B }]) => name.length + (B ? Buffer.byteLength(B, "base64") : (S ?? N).length),
  );

/** A delete costs as much as the write of the item that it removes. */
function dynamoUnits(calls) {
  const sizes = new Map();
  const idOf = ({ pk, sk }) => `${pk.S}/${sk.N}`;
  const units = { writes: 0, reads: 0 };
  for (const { action, input } of calls.filter(({ service }) => service === "dynamodb")) {
    if (action === "PutItem") sizes.set(idOf(input.Item), itemBytes(input.Item));
    const deleted = Object.values(input.RequestItems ?? {}).flatMap((writes) =>
      writes.map((one) => one.DeleteRequest.Key),
    );
    const written = action === "UpdateItem" ? [input.Key] : action === "PutItem" ? [input.Item] : deleted;
    units.writes += sum(written, (item) => Math.ceil((sizes.get(idOf(item)) ?? RUN_ITEM_BYTES) / 1024));
    // Undisturbed, every query is of an episode that has no turns yet.
    if (written.length === 0) units.reads += 1;
  }
  return { ...units, largest: Math.max(...sizes.values()) };
}

/** moto keeps no history for a child, so its states are counted from the invocations that they made. */
async function transitions(cloud) {
  const { events } = await cloud.client(SFN).getExecutionHistory({ executionArn: cloud.gateway.executions[0] });
  const inChildren = cloud.functions.invocations.filter(({ event }) => event.cursor);
  const [startAndEnd, taskAndChoice, waitAndChoice, mapItemAndLastState] = [2, 2, 2, 2];
  const around = ({ stage, waitSeconds }) =>
    stage === "done" ? startAndEnd + mapItemAndLastState : waitSeconds && waitAndChoice;
  const inParent = startAndEnd + events.filter(({ type }) => type.endsWith("StateEntered")).length;
  return inParent + sum(inChildren, ({ result }) => taskAndChoice + around(result.cursor));
}

/** Time on the clock would be moto's and this machine's, so an invocation is priced at its waits and its CPU time. */
function gigabyteSeconds({ deployed, invocations }) {
  return sum(invocations, ({ stage, cpuMs, event }) => {
    const { memoryMb } = [...deployed.values()].find((one) => one.stage === stage);
    const callsInSequence = { plan: event.request ? 1 : 0, step: CALLS - 1, judge: 1 }[stage] ?? 0;
    // Lambda gives a small function part of a core. This assumes that computing never overlaps with waiting.
    const computingMs = cpuMs * Math.max(1, MB_PER_CORE / memoryMb);
    return ((callsInSequence * CALL_MS + STORAGE_WAIT_MS + computingMs) / 1000) * (memoryMb / 1024);
  });
}

await withCloud(`--latency-ms ${CALL_MS}`, async ({ cloud, standIn, run }) => {
  const status = await run("cost", EPISODES, 100);
  assert.equal(status.unscored, 0);
  assert.equal((await standIn.stats()).answered, EPISODES * CALLS + PROBES);

  const { calls } = cloud.gateway;
  const { invocations, logs } = cloud.functions;
  const count = (...actions) => calls.filter(({ action }) => actions.includes(action)).length;
  const dynamo = dynamoUnits(calls);
  const lines = [
    ["DynamoDB write units", dynamo.writes, 0.625e-6],
    ["DynamoDB read units", dynamo.reads, 0.125e-6],
    ["S3 PUT and LIST", count("PutObject", "ListBucket"), 5e-6],
    ["S3 GET", count("GetObject"), 0.4e-6],
    ["Lambda GB-seconds", gigabyteSeconds(cloud.functions), 0.0000133334],
    ["Lambda requests", invocations.length, 0.2e-6],
    ["State transitions", await transitions(cloud), 0.025e-3],
    ["Secret reads", count("GetSecretValue"), 0.05e-4],
    ["Log KB", (logs.join("\n").length + invocations.length * PLATFORM_LOG_BYTES) / 1024, 0.5 / 2 ** 20],
  ].map(([item, used, price]) => ({ item, used: (used * 1000) / EPISODES, usd: (used * price * 1000) / EPISODES }));
  console.log(`${EPISODES} episodes of ${CALLS} calls at 2 s a call, scaled to 1,000:`);
  console.table(lines.map(({ item, used, usd }) => ({ item, used: Math.round(used), usd: Number(usd.toFixed(5)) })));

  const total = sum(lines, ({ usd }) => usd);
  const steps = invocations.filter(({ stage }) => stage === "step");
  const storedMb = sum(calls, ({ action, bytes }) => (action === "PutObject" ? bytes : 0)) / 2 ** 20;
  const started = steps.flatMap(({ startCpuMs }) => startCpuMs ?? []);
  console.log(`Total: $${total.toFixed(4)} for 1,000 episodes (target $${TARGET_USD}).`);
  console.log(`Largest item: ${dynamo.largest} bytes. Left in S3: ${((storedMb * 1000) / EPISODES).toFixed(1)} MB.`);
  console.log(
    `Step: starts in ${median(started).toFixed(0)} ms of CPU, peaks at ${most(steps, (one) => one.peakMb).toFixed(0)} MB.`,
  );
  if (total > TARGET_USD) process.exitCode = 1;
});
