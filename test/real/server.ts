import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

const TOOLS = join(import.meta.dirname, "../../.tools");
const SERVER = join(TOOLS, "llama/bin/llama-server");
const WEIGHTS = join(TOOLS, "model.gguf");

export const MODEL = "granite-4.0-350m";

/**
 * Starts llama.cpp's server on loopback, and gives its `origin` once the model is loaded.
 * It answers one request at a time, greedily. `maxTokens` ends a reply whose request sets no limit.
 */
export async function startLlama({ context = 16_384, maxTokens = 512, threads = availableParallelism() } = {}) {
  if (!existsSync(SERVER) || !existsSync(WEIGHTS))
    throw new Error("llama.cpp or its model is not in .tools. Install them with: scripts/install-model.sh");
  const flags = [
    ["--model", WEIGHTS, "--alias", MODEL, "--jinja", "--temp", 0],
    ["--host", "127.0.0.1", "--port", 0, "--offline", "--no-ui"],
    ["--ctx-size", context, "--n-predict", maxTokens, "--threads", threads, "--parallel", 1, "--cache-ram", 2048],
    // conda-forge's build converts half floats in software, so it writes twice as fast from an 8-bit cache.
    ["--flash-attn", "on", "--cache-type-k", "q8_0", "--cache-type-v", "q8_0"],
  ];
  const child = spawn(SERVER, flags.flat().map(String), {
    env: { OMP_NUM_THREADS: String(threads) },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  async function stop() {
    process.off("exit", kill);
    kill();
    await closed;
  }

  let log = "";
  const origin = await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-20_000);
      const ready = /server is listening on (\S+)\n/.exec(log);
      if (ready) resolve(ready[1]);
    });
    child.once("error", reject);
    closed.then(() => reject(new Error(`llama.cpp did not start:\n${log}`)));
  });
  return { origin, stop };
}
