// The sandboxes, and the harnesses that work in them.
import { times } from "../support/measure.mjs";
import { runTask, taskProject } from "../support/task.mjs";

const FINISH = "echo done > /outputs/result.txt";
const RESULT = { type: "file_exist", args: { file: "run_outputs/result.txt" } };

function project(commands, { files = 10, beside } = {}) {
  const seed = times(files, (at) => [`workspace_seed/d${at % 50}/f${at}.txt`, `Line of file ${at}\n`.repeat(100)]);
  const script = [...commands, FINISH].join("\n# step\n");
  return { cwd: taskProject(RESULT, { ...Object.fromEntries(seed), "solution/careful.sh": script }, beside) };
}

const notes = (count) => times(count, (at) => `grep -c Line d0/f0.txt > note${at}.txt`);
const python = (count) => times(count, (at) => `python3 -c 'print(${at})'`);

function sandboxCases(sandbox) {
  const play = (place, flags = "--num-trials 1") => runTask(`--agent-llm scripted/careful ${flags}`, place);
  return [
    [`${sandbox}: one episode`, "commands", [20, 200], (count) => play(project(notes(count)))],
    [`${sandbox}: Python`, "commands", [1, 10], (count) => play(project(python(count)))],
    [`${sandbox}: 10 commands`, "files", [500, 5000], (files) => play(project(notes(10), { files }))],
    [`${sandbox}: 5 commands each`, "episodes", [10, 100], (count) => play(project(notes(4)), `--num-trials ${count}`)],
  ];
}

export default [
  ...["just-bash"].flatMap(sandboxCases),
  [
    "`json-action`",
    "commands",
    [20, 200],
    (count) => runTask("--agent-llm scripted/careful --harness json-action", project(notes(count))),
  ],
];
