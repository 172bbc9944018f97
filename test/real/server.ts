import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pRetry from "p-retry";

const TOOLS = join(import.meta.dirname, "../../.tools");
const SERVER = join(TOOLS, "llama/bin/llama-server");
const WEIGHTS = join(TOOLS, "model.gguf");

export const MODEL = "granite-4.0-350m";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * Starts llama.cpp's server on loopback, and gives its `origin` once the model is loaded.
 * It answers one request at a time, greedily. `maxTokens` ends a reply whose request sets no limit.
 */
export async function startLlama({ context = 16_384, maxTokens = 512, threads = availableParallelism() } = {}) {
  if (!existsSync(SERVER) || !existsSync(WEIGHTS))
    throw new Error("llama.cpp or its model is not in .tools. Install them with: scripts/install-model.sh");
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const flags = [
    ["--model", WEIGHTS, "--alias", MODEL, "--jinja", "--temp", 0],
    ["--host", "127.0.0.1", "--port", port, "--offline", "--no-ui"],
    ["--ctx-size", context, "--n-predict", maxTokens, "--threads", threads, "--parallel", 1, "--cache-ram", 2048],
    // conda-forge's build converts half floats in software, so it writes twice as fast from an 8-bit cache.
    ["--flash-attn", "on", "--cache-type-k", "q8_0", "--cache-type-v", "q8_0"],
  ];
  const child = spawn(SERVER, flags.flat().map(String), {
    env: { OMP_NUM_THREADS: String(threads) },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-20_000);
  });
  const ended = new AbortController();
  const closed = new Promise((resolve) => child.once("close", resolve));
  child.once("error", (error) => ended.abort(error));
  child.once("close", () => ended.abort(new Error(`llama.cpp did not start:\n${log}`)));

  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  async function stop() {
    process.off("exit", kill);
    kill();
    await closed;
  }
  async function checkHealth() {
    const response = await fetch(`${origin}/health`, { signal: AbortSignal.timeout(5000) });
    if (!response.ok) throw new Error(`llama.cpp is not ready: ${await response.text()}\n${log}`);
  }

  try {
    await pRetry(checkHealth, { retries: 600, factor: 1, minTimeout: 200, signal: ended.signal });
  } catch (error) {
    await stop();
    throw error;
  }
  return { origin, stop };
}
