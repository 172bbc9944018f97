// The bundled Lambda handlers, against moto. Each run is one batch on cold functions, and wall times include moto's.
import { most, withCloud } from "../support/cloud-run.mjs";
import { sum } from "../support/family.mjs";
import { remembered } from "../support/measure.mjs";

const SIZES = [10, 50];

const invocationsBySize = remembered(() =>
  withCloud("", async ({ cloud, run }) => {
    const bySize = new Map();
    for (const episodes of SIZES) {
      cloud.functions.stop();
      cloud.reset();
      await run(`of-${episodes}`, episodes, episodes);
      bySize.set(episodes, cloud.functions.invocations);
    }
    return bySize;
  }),
);

const used = (stage) => async (episodes) => {
  const own = (await invocationsBySize()).get(episodes).filter((one) => one.stage === stage);
  return {
    seconds: sum(own, ({ startMs = 0, ms }) => startMs + ms) / 1000,
    cpuSeconds: sum(own, ({ cpuMs }) => cpuMs) / 1000,
    megabytes: most(own, ({ peakMb }) => peakMb),
  };
};

async function coldStart() {
  const { startMs, startCpuMs, startMb } = (await invocationsBySize())
    .get(SIZES[0])
    .find(({ stage }) => stage === "step");
  return { seconds: startMs / 1000, cpuSeconds: startCpuMs / 1000, megabytes: startMb };
}

export default [
  ["Cold start", "", [1], coldStart],
  ...["plan", "step", "judge", "aggregate"].map((stage) => [`${stage}, from cold`, "episodes", SIZES, used(stage)]),
];
