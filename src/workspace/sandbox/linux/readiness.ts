import { messageOf } from "../../../input/input-error.ts";
import { openBox } from "./box.ts";
import { OWN, PORTS } from "./layout.ts";
import { hostPrograms, viewOf } from "./view.ts";

const INSTALL = "Install it with `sudo apt-get install bubblewrap` (Debian, Ubuntu) or `sudo dnf install bubblewrap`.";

/** What starting a sandbox said, and what to do about it. The first that matches is given. */
const FIXES: [RegExp, string][] = [
  [/bwrap.*(ENOENT|No such file or directory)$|failed to execute bwrap/, `Bubblewrap is not installed. ${INSTALL}`],
  [/Unknown option/, `Bubblewrap 0.8 or later is needed. ${INSTALL}`],
  [
    /(unshare|setpriv|mount).*(ENOENT|not found)/,
    "As root, Duet also needs util-linux. Install it, or use another user.",
  ],
  [
    /RTM_NEWADDR|(uid map|port_start): Permission denied/,
    "AppArmor restricts user namespaces here, as on Ubuntu 24.04. Allow them for bubblewrap: write " +
      "`abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }` to /etc/apparmor.d/bwrap, " +
      "and run `sudo systemctl reload apparmor`.",
  ],
  [
    /(node|npm): Permission denied/,
    "When Duet is root, the sandbox is the user nobody. Let all users read and run Node, or use another user.",
  ],
  [
    /namespace|not permitted/i,
    "User namespaces are switched off. Set the sysctl user.max_user_namespaces above 0, and " +
      "kernel.unprivileged_userns_clone to 1 if it exists. A container must be allowed to make them, as with " +
      "`docker run --privileged`.",
  ],
];

/** Starts an empty sandbox. Gives why that failed and how to mend it, or nothing if it works. */
export async function linuxProblem(needsPip = false): Promise<string | undefined> {
  if (process.platform !== "linux")
    return "It runs only on Linux, with bubblewrap. Use a Linux virtual machine or container, or WSL 2 on Windows.";
  try {
    const box = await openBox({
      view: viewOf([], []),
      diskBytes: 2 ** 20,
      files: new Map([[`${OWN}/start`, { bytes: "" }]]),
      closed: {},
      ports: new Map([[PORTS.tools, () => {}]]),
      resolve: () => undefined,
    });
    await box.close();
  } catch (error) {
    const said = messageOf(error);
    return [said, FIXES.find(([pattern]) => pattern.test(said))?.[1]].filter(Boolean).join("\n");
  }
  const programs = hostPrograms();
  const lacking = ["python3", "curl", "zip", "unzip"].filter((name) => !programs.has(name));
  if (needsPip && !programs.has("pip3")) lacking.push("python3-pip");
  if (lacking.length === 0) return undefined;
  return `It uses this machine's programs, and some are missing. Add them with \`sudo apt-get install ${lacking.join(" ")}\`.`;
}
