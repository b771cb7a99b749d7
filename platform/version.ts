import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

export function isNewer(version: string, than: string): boolean {
  const [a, b] = [version, than].map((text) => text.split(".").map((part) => Number.parseInt(part, 10)));
  const differing = a.findIndex((part, at) => part !== b[at]);
  return differing >= 0 && a[differing] > b[differing];
}
