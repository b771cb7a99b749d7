import { afterAll, describe, expect, test } from "bun:test";
import { readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, Home } from "../support/home.ts";

const home = new Home();
const unusual = home.with({ MEMORY_HOME: join(home.dir, "моя память"), TMPDIR: "/proc/no-temp" });
afterAll(async () => {
  await unusual.run(["stop"]);
  await home.dispose();
});

const canMount = Bun.spawnSync(["sh", "-c", "unshare -rm mount -t tmpfs none /tmp"]).success;

describe.skipIf(Boolean(process.env.MEMORY_TEST_SOURCE))("the executable", () => {
  const runtimeFolder = () => {
    const parent = join(unusual.path, "runtime");
    return join(
      parent,
      readdirSync(parent).find((name) => name.startsWith("onnxruntime-")),
    );
  };
  async function restart(env = {}) {
    await unusual.run(["stop"]);
    const { stdout, stderr } = await unusual.run(["status", "--json"], { env });
    return { backend: JSON.parse(stdout).backend, stderr };
  }

  test("is under 400 MB", () => {
    expect(statSync(BINARY).size).toBeLessThan(400e6);
  });

  test("takes no settings and runs no code from the working folder", async () => {
    home.write("project/.env", "MEMORY_BACKEND=planted");
    home.write("project/bunfig.toml", 'preload = ["./planted.js"]');
    home.write("project/planted.js", 'console.log("planted")');
    const { code, stdout, stderr } = await unusual.run(["list"], { cwd: join(home.dir, "project") });
    expect(stdout + stderr).not.toContain("planted");
    expect(code).toBe(0);
  });

  test("unpacks its native runtime once, under a home with spaces and Cyrillic, with no temp folder", async () => {
    expect((await restart()).backend).toBe("native");
    const addon = join(runtimeFolder(), "onnxruntime_binding.node");
    const { ino, size } = statSync(addon);
    await restart();
    expect(statSync(addon).ino).toBe(ino);

    await unusual.run(["stop"]);
    truncateSync(addon, 100);
    expect((await restart()).backend).toBe("native");
    expect(statSync(addon).size).toBe(size);
  });

  test("recalls on WASM after a start that died loading the native library", async () => {
    await unusual.json(["remember", "We deploy on Fridays"]);
    writeFileSync(join(runtimeFolder(), "loading-1"), "");
    expect(await restart()).toEqual({ backend: "wasm", stderr: expect.stringContaining("fell back to wasm") });
    expect(await unusual.recall("release day")).toEqual(["We deploy on Fridays"]);
  });

  test.if(process.platform === "linux")("falls back from WebGPU when there is no adapter, and says so", async () => {
    const outcome = await restart({ MEMORY_BACKEND: "webgpu", VK_ICD_FILENAMES: "/dev/null" });
    expect(outcome).toEqual({ backend: "native", stderr: expect.stringMatching(/webgpu.*adapter/) });
  });

  test.if(canMount)("serves from a noexec home on WASM, and says why", async () => {
    const script = 'mount -t tmpfs -o noexec none "$MEMORY_HOME" && "$@"; "$1" stop >/dev/null';
    const env = { MEMORY_HOME: home.folder("noexec") };
    const wrapper = ["unshare", "-rm", "sh", "-c", script, "sh"];
    const { stdout, stderr } = await home.run(["status", "--json"], { env, wrapper });
    expect(JSON.parse(stdout).backend).toBe("wasm");
    expect(stderr).toContain("noexec");
  });
});
