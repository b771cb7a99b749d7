import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort, INSTALLED, installFromDebian, isServing, run } from "./system.ts";

const VERSION = "5.26.0";
const LONGEST_START_MS = 300_000;
/** A small heap, and the quick compiler only: the server is short-lived, and shares its cores with the tests. */
const JAVA_OPTIONS = ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"];

const POM = `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>${VERSION}</version></dependency>
  </dependencies>
</project>`;

/** A throwaway server on loopback, whose user is `neo4j`. */
export interface Neo4j {
  uri: string;
  password: string;
  folder: string;
  pid: number;
}

/** From Maven Central. Returns the folder of its jars. */
export function installNeo4j(): string {
  const folder = join(INSTALLED, "neo4j");
  const jars = join(folder, VERSION);
  if (!Bun.which("java") || !Bun.which("mvn")) installFromDebian("default-jre-headless", "maven");
  if (existsSync(jars)) return jars;
  console.error(`Installing Neo4j ${VERSION}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pom.xml"), POM);
  const options = [`-Dmaven.repo.local=${join(INSTALLED, "maven")}`, "-DincludeScope=runtime", "-DoutputDirectory=lib"];
  run(["mvn", "-q", "-B", "dependency:copy-dependencies", ...options], { cwd: folder });
  renameSync(join(folder, "lib"), jars);
  return jars;
}

export async function startNeo4j(jars: string): Promise<Neo4j> {
  const folder = mkdtempSync(join(tmpdir(), "memory-neo4j-"));
  const address = `127.0.0.1:${await freePort()}`;
  const settings = {
    "server.bolt.enabled": true,
    "server.bolt.listen_address": address,
    "server.bolt.advertised_address": address,
    "server.http.enabled": false,
    "server.memory.pagecache.size": "64m",
    "db.tx_log.preallocate": false,
    "dbms.security.auth_enabled": true,
    "dbms.usage_report.enabled": false,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(folder, "neo4j.conf"), lines.join(""));
  const log = openSync(join(folder, "log"), "a");
  const main = ["org.neo4j.server.CommunityEntryPoint", `--home-dir=${folder}`, `--config-dir=${folder}`];
  const java = spawn("java", [...JAVA_OPTIONS, "-cp", join(jars, "*"), ...main], {
    cwd: folder,
    detached: true,
    stdio: ["ignore", log, log],
  });
  java.unref();
  const server = { uri: `bolt://${address}`, password: crypto.randomUUID(), folder, pid: Number(java.pid) };
  try {
    await setPassword(server);
    return server;
  } catch (error) {
    const said = readFileSync(join(folder, "log"), "utf8").slice(-2000);
    await removeNeo4j(server);
    throw new Error(`Cannot start Neo4j: ${error}\n${said}`);
  }
}

export async function removeNeo4j(server: Neo4j): Promise<void> {
  if (isServing(server)) process.kill(server.pid, "SIGKILL");
  while (isServing(server)) await Bun.sleep(100);
  rmSync(server.folder, { recursive: true, force: true });
}

/** Replaces the password of a new server, as soon as that takes queries. */
async function setPassword(server: Neo4j): Promise<void> {
  const { default: neo4j } = await import("neo4j-driver");
  await using driver = neo4j.driver(server.uri, neo4j.auth.basic("neo4j", "neo4j"), { telemetryDisabled: true });
  const deadline = Date.now() + LONGEST_START_MS;
  for (;;) {
    await Bun.sleep(1000);
    await using session = driver.session({ database: "system" });
    try {
      await session.run("ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password", { password: server.password });
      return;
    } catch (error) {
      if (Date.now() > deadline || !isServing(server)) throw error;
    }
  }
}
