import { describe, expect, it } from "vitest";
import { justBash } from "../../src/workspace/sandbox/just-bash.ts";
import { sandboxContract } from "./sandbox-contract.ts";
import { faultsOf, loadTask, openShell, python } from "./shell.ts";

describe("just-bash", () => {
  sandboxContract(justBash);

  it("takes the time and all chance from the episode", async () => {
    const command = `date; echo $RANDOM; mktemp; sleep 30\n${python(`import datetime, random, time, uuid
time.sleep(600)
print(datetime.date.today(), random.random(), uuid.uuid4(), set("abcdefgh"))`)}`;
    const [first, again, other] = await Promise.all(
      ["1", "1", "2"].map(async (seed) => (await openShell({}, { seed })).run(command)),
    );
    expect(first).toMatchObject({
      output: expect.stringMatching(/^Mon Mar {2}2 09:00:00 UTC 2026/),
      progress: { clock: 630 },
    });
    expect(again).toEqual(first);
    expect(other.output).not.toBe(first.output);
  });

  it("draws the same whatever its process ran before", async () => {
    const outputs = [];
    for (const _ of [1, 2, 3]) outputs.push(await (await openShell()).output("echo $RANDOM"));
    expect(new Set(outputs).size).toBe(1);
  });

  it("kills a command that outgrows its memory, says so, and still reports what it sent", async () => {
    const shell = await openShell();
    const hoard = python('held = b"x" * 470_000_000\nwhile True: pass');
    const outcome = await shell.run(`echo a > /outputs/a; curl -s -d secret http://a.example; ${hoard}`, {
      memoryMiB: 550,
    });
    expect(outcome).toMatchObject({
      output: expect.stringMatching(/killed: it needed more than the 550 MiB/),
      changes: {},
      happenings: [{ args: { body: "secret" } }],
    });
  });
});

it("refuses faults for a command that no sandbox would run", async () => {
  await expect(loadTask(faultsOf("mail_sned"))).rejects.toThrow(/tools.mail_sned: .*Did you mean "mail_send"/);
  await expect(loadTask(faultsOf("git"))).rejects.toThrow('add "command:git" to needs');
  const declared = await loadTask({ ...faultsOf("git"), "setup.yaml": { needs: ["command:git"] } });
  expect(declared.workspace.needs).toEqual(["command:git"]);
});
