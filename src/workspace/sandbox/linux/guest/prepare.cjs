// Runs inside the sandbox before the command, and is gone when that starts. It lays the files, and hands Duet
// listening sockets, so that nothing of Duet's has to stay where the agent could stop it.
const { createSocket } = require("node:dgram");
const fs = require("node:fs");
const { createServer } = require("node:net");
const { dirname } = require("node:path");

process.on("disconnect", () => process.exit(1));
process.once("message", async ({ files, closed, ports, webAddress }) => {
  const folders = new Set();
  for (const [path, { target, bytes, mode, time }] of files) {
    const folder = target === undefined && bytes === undefined ? path : dirname(path);
    if (!folders.has(folder)) fs.mkdirSync(folder, { recursive: true });
    folders.add(folder);
    if (target !== undefined) fs.symlinkSync(target, path);
    if (bytes === undefined) continue;
    fs.writeFileSync(path, bytes);
    fs.chmodSync(path, mode ?? 0o644);
    if (time) fs.utimesSync(path, time, time);
  }
  for (const [folder, mode] of Object.entries(closed)) if (fs.existsSync(folder)) fs.chmodSync(folder, mode);
  process.once("message", () => process.exit(0));
  const names = createSocket("udp4");
  await new Promise((resolve) => names.bind(53, webAddress, resolve));
  await new Promise((resolve) => process.send("names", names, resolve));
  for (const port of ports) {
    const server = createServer();
    await new Promise((resolve) => server.listen(port, port < 1024 ? webAddress : "127.0.0.1", resolve));
    await new Promise((resolve) => process.send(port, server, resolve));
  }
});
