// One execution environment: loads a bundled handler, then takes events one at a time, as Lambda does.
import { pathToFileURL } from "node:url";

const [file, name] = process.argv.slice(2);
const handler = (await import(pathToFileURL(file)))[name];
const cpuSoFarMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
const peakMb = () => process.resourceUsage().maxRSS / 1024;
let start = { startMs: performance.now(), startCpuMs: cpuSoFarMs(), startMb: peakMb() };
let cpuBeforeMs = 0;

process.on("disconnect", () => process.exit());
process.on("message", async ({ event, timeMs }) => {
  const deadline = Date.now() + timeMs;
  const context = { functionName: name, getRemainingTimeInMillis: () => deadline - Date.now() };
  const outcome = await handler(event, context).then(
    (result) => ({ result }),
    (error) => ({ error: { errorType: error.name, errorMessage: error.message } }),
  );
  const cpuMs = cpuSoFarMs() - cpuBeforeMs;
  process.send({ ...outcome, ...start, peakMb: peakMb(), cpuMs });
  cpuBeforeMs += cpuMs;
  start = undefined;
});
process.send("ready");
