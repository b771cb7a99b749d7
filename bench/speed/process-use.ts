import { readFileSync } from "node:fs";

function field(pid: number, file: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/${file}`, "utf8"))?.[1]);
}

/** Resident memory in MB, the executable's own mapped pages included. Linux only, like the rest of this file. */
export function residentMegabytes(pid: number): number {
  return (field(pid, "status", "VmRSS") * 1024) / 1e6;
}

/** The most that it has had resident so far. Zero once it has ended. */
export function peakMegabytes(pid: number): number {
  try {
    return (field(pid, "status", "VmHWM") * 1024) / 1e6 || 0;
  } catch {
    return 0;
  }
}

export function writtenBytes(pid: number): number {
  return field(pid, "io", "write_bytes");
}

/** To the nearest 10 ms. */
export function cpuMilliseconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/** Waits until a process has done the work that follows its last request. */
export async function atRest(pid: number): Promise<void> {
  for (let before = -Infinity; cpuMilliseconds(pid) - before > 20; ) {
    before = cpuMilliseconds(pid);
    await Bun.sleep(2500);
  }
}
