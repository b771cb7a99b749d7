import { appendFileSync, chownSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort, INSTALLED, IS_ROOT, installFromDebian, isServing, run } from "./system.ts";

const NOBODY = 65534;
/** PostgreSQL refuses to run as root. */
const UNPRIVILEGED = IS_ROOT ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];

/** A throwaway server with pgvector, on loopback. */
export interface Postgres {
  /** The superuser's. */
  url: string;
  /** Where its programs are. */
  bin: string;
  folder: string;
  pid: number;
}

/** From conda-forge where there is micromamba, else from Debian. Returns the folder of its programs. */
export function installPostgres(): string {
  if (!Bun.which("micromamba")) return debianPostgres();
  const prefix = isReachable(join(INSTALLED, "..", "..")) ? join(INSTALLED, "postgres") : "/var/tmp/memory-postgres";
  if (!existsSync(join(prefix, "share", "extension", "vector.control"))) {
    console.error("Installing PostgreSQL and pgvector");
    run(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "postgresql", "pgvector"]);
  }
  return join(prefix, "bin");
}

export async function startPostgres(bin: string): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), "memory-postgres-"));
  const [password, port] = [crypto.randomUUID(), await freePort()];
  writeFileSync(join(folder, "password"), password);
  if (IS_ROOT) chownSync(folder, NOBODY, NOBODY);
  const server = { url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`, bin, folder };
  const options = [
    "-U",
    "postgres",
    "--pwfile=password",
    "-A",
    "scram-sha-256",
    "-E",
    "UTF8",
    "--locale=C",
    "--no-sync",
  ];
  control(server, "initdb", ...options);
  appendFileSync(
    join(folder, "data", "postgresql.conf"),
    `listen_addresses = '127.0.0.1'\nport = ${port}\nunix_socket_directories = ''\nmax_connections = 200\n`,
  );
  return resumePostgres(server);
}

/** Ends the server as a crash would, with no checkpoint, and keeps its files. */
export function crashPostgres(server: Postgres): void {
  if (isServing(server)) control(server, "pg_ctl", "stop", "-m", "immediate");
}

/** Starts the server on the files and the port that it had. */
export function resumePostgres(server: Omit<Postgres, "pid">): Postgres {
  control(server, "pg_ctl", "start", "-l", "log", "-t", "120");
  return { ...server, pid: Number.parseInt(readFileSync(join(server.folder, "data", "postmaster.pid"), "utf8"), 10) };
}

export function removePostgres(server: Postgres): void {
  crashPostgres(server);
  rmSync(server.folder, { recursive: true, force: true });
}

function control({ bin, folder }: Pick<Postgres, "bin" | "folder">, program: string, ...args: string[]): void {
  const env = { PATH: process.env.PATH, LC_ALL: "C" };
  run([...UNPRIVILEGED, join(bin, program), "-D", join(folder, "data"), ...args], { cwd: folder, env });
}

/** The account that the server runs as cannot enter root's own home. */
function isReachable(folder: string): boolean {
  return Bun.spawnSync([...UNPRIVILEGED, "test", "-x", folder]).success;
}

function debianPostgres(): string {
  const newest = (): string | undefined =>
    [...new Bun.Glob("/usr/lib/postgresql/*/bin/initdb").scanSync()].sort().at(-1)?.split("/")[4];
  if (!newest()) installFromDebian("postgresql");
  const major = newest();
  if (!existsSync(`/usr/share/postgresql/${major}/extension/vector.control`)) {
    installFromDebian(`postgresql-${major}-pgvector`);
  }
  return `/usr/lib/postgresql/${major}/bin`;
}
