export interface Spread {
  median: number;
  p95: number;
}

export function spreadOf(samples: readonly number[]): Spread {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
  return { median: at(0.5), p95: at(0.95) };
}

/** In milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Samples each in turn, round after round, so that a machine's moods fall on all alike. A sample returns its own time. */
export async function interleaved<Name extends string>(
  rounds: number,
  samplers: Record<Name, (round: number) => Promise<number>>,
  warmUps = 3,
): Promise<Record<Name, Spread>> {
  const names = Object.keys(samplers) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const name of names) {
      const time = await samplers[name](round);
      if (round >= warmUps) samples.get(name)?.push(time);
      // What the daemon does after a reply must not be charged to the next sample.
      await Bun.sleep(10);
    }
  }
  return Object.fromEntries([...samples].map(([name, times]) => [name, spreadOf(times)])) as Record<Name, Spread>;
}

/** A whole process, from its start to its exit. */
export async function timedProcess(
  command: string[],
  options: { env?: Record<string, string | undefined>; cwd?: string; stdin?: Uint8Array } = {},
): Promise<number> {
  const start = performance.now();
  const { success, stderr } = Bun.spawnSync(command, { env: {}, ...options });
  if (!success) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  return performance.now() - start;
}
