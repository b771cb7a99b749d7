import { chromium } from "playwright-core";
import { COMMAND, type Home, until } from "../support/home.ts";
import { CHROMIUM } from "../support/services.ts";

/** Runs `memory ui`, on a pseudo-terminal as a person would or through pipes as an agent would. */
export async function startDashboard(home: Home, { onTerminal = true, flags = ["--no-open"] } = {}) {
  const args = ["--json", "ui", ...flags];
  let output = "";
  const child = onTerminal
    ? Bun.spawn([...COMMAND, ...args], {
        cwd: home.dir,
        env: home.env,
        terminal: { cols: 200, data: (_, bytes) => (output += Buffer.from(bytes).toString()) },
      })
    : home.spawn(args);
  if (!onTerminal) output = Buffer.from((await child.stdout.getReader().read()).value ?? []).toString();
  const { url, error } = JSON.parse((await until(() => /^\{.*\}\r?\n/m.exec(output)))[0]);
  if (error) throw new Error(error.message);

  const { origin, hash } = new URL(url);
  async function stop() {
    child.kill("SIGINT");
    const code = await child.exited;
    child.terminal?.close();
    return code;
  }
  return {
    url,
    origin,
    token: hash.replace("#token=", ""),
    stop,
    [Symbol.asyncDispose]: async () => void (await stop()),
  };
}

export function launchBrowser(home: Home) {
  const env = { PATH: "/usr/bin:/bin", HOME: home.dir, XDG_DATA_DIRS: process.env.XDG_DATA_DIRS ?? "" };
  return chromium.launch({ executablePath: CHROMIUM, env, timeout: 120_000 });
}
