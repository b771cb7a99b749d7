import { join, resolve } from "node:path";

export const ROOT: string = resolve(import.meta.dirname, "..");
export const DIST: string = join(ROOT, "dist");
/** What running from source reads, and the build embeds. */
export const PREPARED: string = join(ROOT, ".cache", "assets");
/** Downloads. Several checkouts may share one folder. */
export const DOWNLOADS: string = resolve(process.env.MEMORY_BUILD_CACHE || join(ROOT, ".cache", "downloads"));
export const RELEASE: string = join(DIST, "release");
