// The sandboxes, and the drafting of a task.
import { duet, folder, times } from "../support/measure.mjs";
import { notes, runTask, scriptedTask } from "../support/task.mjs";

const python = (count) => times(count, (at) => `python3 -c 'print(${at})'`);

function sandboxCases(sandbox) {
  const play = (commands, { trials = 1, files } = {}) =>
    runTask(`--agent-llm scripted/careful --sandbox ${sandbox} --num-trials ${trials}`, {
      cwd: scriptedTask(commands, { files }),
    });
  return [
    [`${sandbox}: one episode`, "commands", [10, 100], (count) => play(notes(count))],
    [`${sandbox}: Python`, "commands", [2, 20], (count) => play(python(count))],
    [`${sandbox}: 10 commands`, "files", [200, 2000], (files) => play(notes(10), { files })],
    [`${sandbox}: 5 commands each`, "episodes", [2, 20], (trials) => play(notes(4), { trials })],
  ];
}

/** All that comes before the model: reading, restoring files, screening and the search for leaks. */
function draft(messages) {
  const text = (at) =>
    times(10, (line) => `Order ${at * 1000 + line} went to buyer${at}@example.com in good time.`).join("\n");
  const log = times(messages, (at) => ({ role: at % 2 ? "assistant" : "user", content: text(at) }));
  const files = times(messages / 10, (at) => [`files/at-${10 * at + 1}/notes${at}.txt`, text(-at)]);
  const cwd = folder({ "log.json": log, ...Object.fromEntries(files) });
  return duet(`task from-log log.json --files files --cutoff ${messages / 2 + 1} --dry-run`, { cwd });
}

export default [
  ...["just-bash", "linux"].flatMap(sandboxCases),
  ["`task from-log --dry-run`", "messages", [400, 4000], draft],
];
