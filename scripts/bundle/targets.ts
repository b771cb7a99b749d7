export interface Target {
  /** As in `process.platform` and `process.arch`. */
  platform: string;
  arch: string;
}

export const HOST: Target = { platform: process.platform, arch: process.arch };

export const RELEASE_TARGETS: readonly Target[] = [
  { platform: "linux", arch: "x64" },
  { platform: "linux", arch: "arm64" },
  { platform: "darwin", arch: "arm64" },
  { platform: "darwin", arch: "x64" },
  { platform: "win32", arch: "x64" },
];

/** Such as `linux-x64` or `windows-x64`. */
export function nameOf({ platform, arch }: Target): string {
  return `${platform === "win32" ? "windows" : platform}-${arch}`;
}

export function executableName(stem: string, { platform }: Target): string {
  return platform === "win32" ? `${stem}.exe` : stem;
}

/** The name of a target's executable in a release. */
export function releaseName(target: Target): string {
  return executableName(`memory-${nameOf(target)}`, target);
}
