// How much of a provider's rate limit a run uses, and how often it is refused, when Duet is not told the limit.
import { duet, MODELS, printHead, printRow, someScenarios, withStandIn } from "./support/measure.mjs";

const [LIMIT, EPISODES] = [50, 500];
const TARGET = { used: 0.9, throttled: 0.1 };
const RUN = `run ${MODELS} --num-trials ${EPISODES} ${await someScenarios(1)}`;

/** Rejects unless the run exits 0, which means that every episode was scored. */
const runWith = (concurrency) =>
  withStandIn(`--rps ${LIMIT} --latency-ms 200`, async ({ env, stats }) => {
    const { seconds } = await duet(`${RUN} --max-concurrency ${concurrency}`, { env });
    const { answered, throttled } = await stats();
    return { concurrency, used: answered / seconds / LIMIT, throttled: throttled / (answered + throttled) };
  });

const percent = (share) => `${(share * 100).toFixed(1)}%`;

// Both runs spend their time waiting, each on a provider of its own.
const runs = await Promise.all([50, 500].map(runWith));
printHead("Episodes in flight", "Share of the limit used", "Requests throttled");
for (const { concurrency, used, throttled } of runs) printRow(concurrency, percent(used), percent(throttled));
if (runs.some(({ used, throttled }) => used < TARGET.used || throttled >= TARGET.throttled)) {
  console.error(
    `Missed the target: ${percent(TARGET.used)} of the limit, under ${percent(TARGET.throttled)} throttled.`,
  );
  process.exitCode = 1;
}
