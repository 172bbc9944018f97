import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pRetry from "p-retry";
import { awsEnv, ROOT } from "./moto.mjs";

const PREFIX = join(ROOT, ".tools/trino");
const SERVER = join(PREFIX, "opt/trino-server");
const TOO_EARLY = ["SERVER_STARTING_UP", "NO_NODES_AVAILABLE"];

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function configure(home, origin, aws) {
  const write = (file, settings) =>
    writeFileSync(
      join(home, file),
      Object.entries(settings)
        .map((pair) => pair.join("="))
        .join("\n"),
    );
  mkdirSync(join(home, "etc/catalog"), { recursive: true });
  // With this plugin alone, it starts in seconds.
  mkdirSync(join(home, "plugin"));
  symlinkSync(join(SERVER, "plugin/hive"), join(home, "plugin/hive"));
  write("etc/config.properties", {
    "node.environment": "test",
    "node.bind-ip": "127.0.0.1",
    "node.internal-address": "127.0.0.1",
    "http-server.http.port": new URL(origin).port,
    "http-server.log.enabled": false,
    "discovery.uri": origin,
  });
  write("etc/catalog/awsdatacatalog.properties", {
    "connector.name": "hive",
    "hive.metastore": "glue",
    "hive.metastore.glue.endpoint-url": aws,
    "hive.metastore.glue.region": "us-east-1",
    "hive.s3.endpoint": aws,
    "hive.s3.socket-timeout": "60s",
    "hive.s3.path-style-access": true,
    "hive.partition-projection-enabled": true,
    "hive.table-statistics-enabled": false,
  });
}

/** Starts Trino on loopback, reading Glue and S3 from `aws`. `run` waits until it is ready. */
export async function startTrino(aws) {
  if (!existsSync(SERVER)) throw new Error("Trino is not in .tools/trino. Install it with: scripts/install-trino.sh");
  const home = mkdtempSync(join(tmpdir(), "duet-trino-"));
  const origin = `http://127.0.0.1:${await freePort()}`;
  configure(home, origin, aws);
  const flags = [
    "-Xmx2G",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Djdk.attach.allowAttachSelf=true",
    "-Dfile.encoding=UTF-8",
    "-Duser.timezone=UTC",
  ];
  const child = spawn(
    join(PREFIX, "bin/java"),
    [...flags, "-Dconfig=etc/config.properties", "-cp", join(SERVER, "lib/*"), "io.trino.server.TrinoServer"],
    { cwd: home, env: awsEnv(aws), stdio: ["ignore", "ignore", "pipe"] },
  );
  const stop = () => {
    child.kill("SIGKILL");
    rmSync(home, { recursive: true, force: true });
  };
  process.once("exit", stop);
  let log = "";
  const started = new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-20_000);
      if (log.includes("SERVER STARTED")) resolve();
    });
    once(child, "exit").then(() => reject(new Error(`Trino did not start:\n${log}`)), reject);
  });

  /** Gives `{ columns, rows }`, or Trino's `{ error }`. */
  async function send(sql, schema) {
    const headers = { "x-trino-user": "test", "x-trino-catalog": "awsdatacatalog", "x-trino-schema": schema };
    let page = await (await fetch(`${origin}/v1/statement`, { method: "POST", headers, body: sql })).json();
    const rows = [];
    while (page.nextUri) {
      page = await (await fetch(page.nextUri, { headers })).json();
      rows.push(...(page.data ?? []));
    }
    return { columns: page.columns, rows, error: page.error };
  }
  // It takes queries a few seconds before it has found its own worker.
  async function sendToWorker(sql, schema) {
    const result = await send(sql, schema);
    if (TOO_EARLY.includes(result.error?.errorName)) throw new Error(result.error.message);
    return result;
  }
  started.catch(() => {});
  return {
    stop,
    run: (sql, schema) => started.then(() => pRetry(() => sendToWorker(sql, schema), { retries: 30, factor: 1 })),
  };
}
