import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../tests/support/home.ts";

const FIRST_PORT = 22101;

/** One Syncthing for each home, sharing `folder` in it. They know each other's address on loopback, and look for nobody. */
export function startSyncthing(homes: readonly Home[], folder: string): AsyncDisposable {
  const peers = homes.map((home, at) => {
    const [config, env] = [join(home.dir, "syncthing"), { HOME: home.dir, PATH: process.env.PATH }];
    Bun.spawnSync(["syncthing", "generate", `--home=${config}`, "--no-default-folder", "--skip-port-probing"], { env });
    const id = /<device id="([^"]+)"/.exec(readFileSync(join(config, "config.xml"), "utf8"))?.[1];
    return { home, config, env, id, address: `tcp://127.0.0.1:${FIRST_PORT + at}` };
  });
  const off = "globalAnnounceEnabled localAnnounceEnabled relaysEnabled natEnabled crashReportingEnabled startBrowser";
  const running = peers.map(({ home, config, env, address }) => {
    writeFileSync(
      join(config, "config.xml"),
      `<configuration version="36">
        <folder id="memory" path="${home.folder(folder)}" rescanIntervalS="5" fsWatcherEnabled="true" fsWatcherDelayS="1">
          ${peers.map(({ id }) => `<device id="${id}"/>`).join("")}
          <minDiskFree unit="%">0</minDiskFree>
        </folder>
        ${peers.map((peer) => `<device id="${peer.id}"><address>${peer.address}</address></device>`).join("")}
        <gui enabled="false"/>
        <options>
          <listenAddress>${address}</listenAddress>
          ${off.replace(/\w+/g, "<$&>false</$&>")}
          <urAccepted>-1</urAccepted><autoUpgradeIntervalH>0</autoUpgradeIntervalH>
          <reconnectionIntervalS>5</reconnectionIntervalS>
        </options>
      </configuration>`,
    );
    const command = ["syncthing", "serve", `--home=${config}`, "--no-browser", "--no-restart", "--no-upgrade"];
    return Bun.spawn(command, { env, stdout: "ignore", stderr: "ignore" });
  });
  return {
    async [Symbol.asyncDispose]() {
      for (const child of running) child.kill();
      await Promise.all(running.map((child) => child.exited));
    },
  };
}
