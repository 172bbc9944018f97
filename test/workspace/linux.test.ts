import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { linux } from "../../src/workspace/sandbox/linux/index.ts";
import { folder } from "../support/cli.ts";
import { describeLinux, openLinux } from "./linux.ts";
import { sandboxContract } from "./sandbox-contract.ts";

describeLinux("linux", () => {
  sandboxContract(linux, {
    "refuses an oversized archive": "the system's own unzip and gunzip run until the disk is full",
  });
});

describeLinux("a long job", () => {
  const LONG = { commandSeconds: 600 };

  it("has its mounts, variables and services", async () => {
    const from = folder({ "hello.js": "console.log(process.env.GREETING)" });
    chmodSync(from, 0o755);
    const path = join(folder({}), "socket");
    const listening = createServer((_request, response) => response.end("by socket\n")).listen(path);
    onTestFinished(() => void listening.close());
    await once(listening, "listening");
    const shell = await openLinux(
      {},
      {
        mounts: [{ from, to: "/opt/agent" }],
        env: { GREETING: "it's me" },
        services: [
          { port: 4000, to: createServer((_request, response) => response.end("by server\n")) },
          { port: 4001, to: path },
        ],
      },
    );
    const command = "node /opt/agent/hello.js; curl -s 127.0.0.1:4000 localhost:4001; touch /opt/agent/x";
    const { output, changes, happenings } = await shell.run(command, LONG);
    expect(output).toMatch(/^it's me\nby server\nby socket\n[\s\S]*Read-only file system/);
    expect([changes, happenings]).toEqual([{}, []]);
  });

  it("stops on a signal, and keeps its files", async () => {
    const shell = await openLinux();
    const stop = new AbortController();
    const outcome = await shell.run("echo a > /outputs/a; echo ready; tail -f /dev/null", LONG, {
      signal: stop.signal,
      onOutput: () => stop.abort("the budget is spent"),
    });
    expect(outcome).toMatchObject({
      exitCode: 124,
      output: "ready\n\n[The command was stopped: the budget is spent.]",
    });
    expect(String(await shell.bytes("/outputs/a"))).toBe("a\n");
  });

  it("moves the clock with real time, less what is excluded", async () => {
    const wait = "python3 -c 'import time; time.sleep(1.5)'";
    const [counted, excluded] = [await openLinux(), await openLinux()];
    const [, { exitCode }] = await Promise.all([
      counted.run(wait),
      excluded.run(wait, { commandSeconds: 1 }, { excludedSeconds: () => performance.now() / 1000 }),
    ]);
    expect(counted.progress.clock).toBeGreaterThanOrEqual(1);
    expect([exitCode, excluded.progress.clock]).toEqual([0, 0]);
  });
});
