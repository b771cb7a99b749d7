import type { Command } from "commander";
import { DaemonClient } from "../../daemon/client.ts";
import { Admission } from "../../http/dashboard/admission.ts";
import { createDashboard } from "../../http/dashboard/app.ts";
import { listenOnFirstFree, usualPorts } from "../../http/dashboard/port.ts";
import { untilSignalled } from "../../http/listen.ts";
import { openInBrowser } from "../../platform/browser.ts";
import { examples, wholeNumber } from "../options.ts";
import { act, type Shell } from "../shell.ts";

interface Options {
  port?: number;
  open: boolean;
}

export function defineUi(command: Command): void {
  command
    .option("--port <port>", "the loopback port; 0 takes any free one (default: the same one each time)", wholeNumber)
    .option("--no-open", "only print the link");
  examples(command, ["memory ui", "memory ui --no-open --port 3035"]);
  act(command, serveDashboard);
}

async function serveDashboard(shell: Shell, options: Options): Promise<void> {
  // The page is attended only if this shell is. Otherwise an agent could start it, and approve its own rules.
  const attended = shell.caller.attended === true;
  const { user_id, agent_id } = await shell.call("whoami", {});
  const daemon = new DaemonClient(shell.settings, { ...shell.caller, channel: "ui" });
  const admission = new Admission();
  const app = createDashboard({ call: daemon.call, viewer: { user: user_id, agent: agent_id, attended }, admission });

  const signalled = untilSignalled();
  const usual = usualPorts(shell.settings.home, user_id);
  const server = await listenOnFirstFree(app.fetch, options.port === undefined ? usual : [options.port]);
  const url = `${server.url}/#token=${admission.token}`;
  shell.print({ url, pid: process.pid }, () => url);
  if (!shell.json) shell.note("The link lets one browser in, once. Ctrl-C closes the dashboard.");
  if (options.port === undefined && !server.url.endsWith(`:${usual[0]}`)) {
    shell.note(
      `Its usual port, ${usual[0]}, is taken, perhaps by another \`memory ui\`. A bookmark will not lead here.`,
    );
  }
  if (attended && options.open) openInBrowser(url);

  await signalled;
  await server.close();
  await daemon.close();
}
