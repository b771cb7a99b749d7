import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "../core/errors.ts";
import type { NativeRuntime } from "./asset-files.ts";
import { readEmbedded } from "./assets.ts";
import { replaceFile } from "./disk.ts";

const PREFIX = "onnxruntime-";
const MARKER = "loading-";

/** Loads ONNX Runtime's addon out of the executable, by way of a folder under `parent`. */
export function loadAddon(runtime: NativeRuntime, parent: string): unknown {
  const folder = unpack(runtime, parent);
  // The library inspects the CPU as it loads, and has crashed under emulators. The next start must still work.
  const marker = join(folder, `${MARKER}${process.pid}`);
  const abandoned = readdirSync(folder).filter((name) => name.startsWith(MARKER) && name !== basename(marker));
  if (abandoned.length > 0) {
    for (const name of abandoned) rmSync(join(folder, name));
    throw new Error("the last start ended while its library was loading. It will be tried again at the next one");
  }
  writeFileSync(marker, "");
  try {
    const addon = { exports: {} };
    process.dlopen(addon, join(folder, "onnxruntime_binding.node"));
    return addon.exports;
  } catch (cause) {
    throw new Error(`its library cannot be loaded (${messageOf(cause)}). ${remedyFor(folder)}`, { cause });
  } finally {
    rmSync(marker, { force: true });
  }
}

/** What most likely kept the library from loading on this system. */
export function remedyFor(folder: string, platform: string = process.platform): string {
  return platform === "win32"
    ? `It needs the Microsoft Visual C++ Redistributable (x64). Install that, and run \`memory stop\`; if ${folder} is damaged, delete it`
    : `If ${folder} is on a noexec mount, move MEMORY_HOME; if it is damaged, delete it`;
}

/** The system's loader needs real files, side by side under their own names. They are written once. */
function unpack({ id, files }: NativeRuntime, parent: string): string {
  const folder = join(parent, PREFIX + id);
  const missing = files.filter(
    ({ name, size }) => statSync(join(folder, name), { throwIfNoEntry: false })?.size !== size,
  );
  if (missing.length > 0) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    removeOtherRuntimes(parent, PREFIX + id);
    for (const { name, path } of missing)
      replaceFile(join(folder, name), readEmbedded(path), { mode: 0o700, flush: false });
  }
  return folder;
}

function removeOtherRuntimes(parent: string, current: string): void {
  for (const name of readdirSync(parent)) {
    if (!name.startsWith(PREFIX) || name === current) continue;
    try {
      rmSync(join(parent, name), { recursive: true, force: true });
    } catch {
      // Windows keeps a library that an older release still has loaded.
    }
  }
}
