// Usage: npm run bench [-- NAME...]. A name is a script beside this one, a file of cases/, or FILE:WORDS for the cases
// whose names hold those words. Without a name, it runs every case.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { inMegabytes, inSeconds, printHead, printRow, Skipped } from "./support/measure.mjs";

const namesIn = (folder) =>
  readdirSync(join(import.meta.dirname, folder))
    .filter((file) => file.endsWith(".mjs") && file !== "index.mjs")
    .map((file) => basename(file, ".mjs"));
const [scripts, groups] = [namesIn("."), namesIn("cases")];
const asked = (process.argv.length > 2 ? process.argv.slice(2) : groups).map((name) => name.split(/:(.*)/));

const [unknown] = asked.find(([name]) => ![...scripts, ...groups].includes(name)) ?? [];
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Use some of: ${[...scripts, ...groups].join(", ")}.`);
  process.exit(2);
}

/** A case is `[name, unit, sizes, run]`, where `run(size)` prepares an input and gives what one process used. */
async function runCase([name, unit, sizes, run]) {
  const used = [];
  for (const size of sizes) used.push(await run(size));
  const each = (figure, format) => used.map((one) => format(one[figure])).join(" → ");
  const input = unit && `${sizes.map((size) => size.toLocaleString("en")).join(" → ")} ${unit}`;
  const growth = used.at(-1).cpuSeconds / used[0].cpuSeconds;
  const isWorseThanLinear = growth > sizes.at(-1) / sizes[0];
  const grown = sizes.length === 1 ? "" : isWorseThanLinear ? `**${growth.toFixed(1)}×**` : `${growth.toFixed(1)}×`;
  printRow(
    name,
    input,
    each("seconds", inSeconds),
    each("cpuSeconds", inSeconds),
    each("megabytes", inMegabytes),
    grown,
  );
}

const noteFailure = (name) => (error) => {
  if (error instanceof Skipped) return printRow(name, `skipped: ${error.message}`);
  printRow(name, "**failed**");
  console.error(error.message);
  process.exitCode = 1;
};

for (const [name, words = ""] of asked) {
  console.log(`\n### ${name}\n`);
  if (scripts.includes(name)) {
    await import(`./${name}.mjs`).catch(noteFailure(name));
    continue;
  }
  printHead("Work", "Input", "Wall time", "CPU time", "Peak memory", "CPU growth");
  for (const one of (await import(`./cases/${name}.mjs`)).default.filter(([title]) => title.includes(words))) {
    await runCase(one).catch(noteFailure(one[0]));
  }
}
