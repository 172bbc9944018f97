import { describe, expect, it } from "vitest";
import { faultsOf, openShell, PAGE, python, startingWith } from "./shell.ts";

/** How every sandbox shows faults, the web and what is missing. */
export function conditionsContract(sandboxOf) {
  const open = (files, options = {}) => openShell(files, { ...options, sandboxOf });

  it("fails, times out and delays a command in turn, however it is called", async () => {
    const once = { max_injections: 1 };
    const files = faultsOf(
      "tee",
      { kind: "BUSY", ...once, exit_code: 75, stderr: "try later" },
      { kind: "NONDETERMINISTIC_TIMEOUT", ...once, min_timeout_seconds: 3, max_timeout_seconds: 9 },
      { kind: "DELAYED_RESPONSE", ...once, delay_seconds: 100 },
    );
    const shell = await open(files, { conditions: ["unstable"] });
    expect(await shell.run("echo a | sudo tee f")).toMatchObject({ exitCode: 75, output: "STDERR:\ntry later\n" });
    const { exitCode, progress } = await shell.run("echo a | /usr/bin/tee f");
    expect([exitCode, progress.clock > 3 && progress.clock < 19, shell.tree["/workspace/f"]]).toEqual([
      124,
      true,
      undefined,
    ]);
    expect(await shell.run("echo a | tee f")).toMatchObject({
      output: "a\n",
    });
    // A second of real time may pass as well, in Linux.
    expect(shell.progress.clock - progress.clock).toSatisfy((waited) => waited > 99.9 && waited < 110);
    expect(await (await open(files)).output("echo a | tee f")).toBe("a\n");
  });

  it("drops fields from calendars and mail, with no sign of failure", async () => {
    const dropping = (fields) => ({ faults: [{ kind: "OUTPUT_FIELD_MISSING", max_injections: 1, fields }] });
    const tools = { calendar_write: dropping(["DESCRIPTION"]), mail_send: dropping(["Subject", "BODY"]) };
    const shell = await open({ "tool_faults.yaml": { tools } }, { conditions: ["unstable"] });
    const send = `seq 100 > t; calendar_write --input-text t --output e.ics --summary Review &&
      mail_send --to kim@a.example --subject Hello --body "- See you" && cat e.ics /outputs/emails/kim/*`;
    const first = await shell.output(send);
    expect(first).toMatch(/SUMMARY:Review\r\nEND:VEVENT[\s\S]*To: kim@a.example/);
    expect(first).not.toMatch(/DESCRIPTION|Hello|See you/);
    expect(await shell.output(send)).toMatch(/DESCRIPTION:1[\s\S]*Subject: Hello[\s\S]*- See you/);
  });

  it.each([
    [{ kind: "dns_fail" }, 6],
    [{ kind: "block_ip" }, 7],
    [{ kind: "latency_loss", loss_percent: 100, duration_seconds: 30 }, 28],
  ])("%o stops curl and installs, even under sudo, until it passes", async (fault, exitCode) => {
    const shell = await open(startingWith(fault), { conditions: ["unstable", "insufficient"] });
    expect(await shell.run("sudo curl -s https://a.example")).toMatchObject({ exitCode, output: "" });
    expect((await shell.run("sudo apt-get install jq")).exitCode).toBe(1);
    expect(await shell.output("curl -s --retry 5 https://a.example")).toBe("<p>é</p>");
    expect(await (await open(startingWith(fault))).output("curl -s https://a.example")).toBe("<p>é</p>");
  });

  it("serves fixture pages, redirects and errors, and nothing else", async () => {
    const pages = {
      "https://a.example/list?page=2": { file: "a.example/two.json" },
      "https://a.example/old": { status: 301, headers: { Location: "/list?page=2" } },
    };
    const shell = await open({ ...PAGE, "web/a.example/two.json": "[2]", "setup.yaml": { pages } });
    const fetched =
      'curl -sL a.example/old; curl -sf a.example/../../task.yaml; echo " $?"; curl -s b.example; echo $?';
    expect(await shell.output(fetched)).toBe("[2] 22\n6\n");
    const offline = await open({ ...PAGE, "task.yaml": { environment: { allow_internet: false } } });
    expect(await offline.output("curl a.example")).toContain("no internet access");
  });

  describe("an insufficient sandbox", () => {
    const insufficient = { conditions: ["insufficient"] };
    const files = { "packages/greet/greet/__init__.py": "WORD = 'hi'" };
    const use = `command -v jq; jq -n 1\n${python("import greet; print(greet.WORD)")}`;

    it("lacks tools and packages until they are installed", async () => {
      const shell = await open(files, insufficient);
      expect(await shell.output(use)).toMatch(
        /^STDERR:\nbash: (line 1: )?jq: command not found[\s\S]*No module named 'greet'/,
      );
      expect((await shell.run("sudo apt-get install -y jq && python3 -m pip install Greet==1.0")).changes).toEqual({});
      expect(await shell.output(use)).toBe("/usr/bin/jq\n1\nhi\n");
      expect(await (await open(files)).output(use)).toBe("/usr/bin/jq\n1\nhi\n");
    });

    it("withholds what is unavailable, and says what it has", async () => {
      const shell = await open({ "setup.yaml": { missing: ["zip"], unavailable: ["ripgrep", "awk"] } }, insufficient);
      expect(await shell.output("for c in jq zip rg awk; do which $c; done")).toBe("/usr/bin/jq\n");
      expect(await shell.output("apt-get install ripgrep")).toMatch(/no package ripgrep. This mirror has: jq, /);
    });
  });
}
