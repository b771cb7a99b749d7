import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { MemoryError, messageOf } from "../core/errors.ts";
import { filesOf, homePath } from "./paths.ts";

type Reader<T> = (value: unknown) => T;

function wrong(expected: string): never {
  throw new Error(`must be ${expected}`);
}

const text: Reader<string> = (value) => (typeof value === "string" ? value : wrong("text in quotes"));
const amount: Reader<number> = (value) =>
  typeof value !== "boolean" && Number(value) >= 0 ? Number(value) : wrong("a number, 0 or more");
const list: Reader<string[]> = (value) => (Array.isArray(value) ? value.map(text) : text(value).split(","));
const toggle: Reader<boolean> = (value) =>
  /^(true|on|1)$/i.test(String(value)) || (/^(false|off|0)$/i.test(String(value)) ? false : wrong("true or false"));
const oneOf =
  <const T extends string>(...choices: T[]): Reader<T> =>
  (value) =>
    choices.find((choice) => choice === value) ?? wrong(`one of ${choices.join(", ")}`);

/** Each is a key of config.toml and, in capitals after MEMORY_, a variable. */
const READERS = {
  user: text,
  api_key: text,
  database_url: text,
  neo4j_uri: text,
  neo4j_user: text,
  neo4j_password: text,
  model_dir: text,
  backend: oneOf("auto", "webgpu", "native", "wasm"),
  forgetting: oneOf("fade", "delete", "off"),
  idle_seconds: amount,
  loaded_memories: amount,
  hooks: toggle,
  inject: toggle,
  capture: toggle,
  capture_commands: toggle,
  capture_exclude: list,
  episode_retention_days: amount,
};

const DEFAULTS = {
  backend: "auto",
  forgetting: "fade",
  idle_seconds: 1800,
  loaded_memories: 500_000,
  hooks: true,
  inject: true,
  capture: true,
  capture_commands: true,
  capture_exclude: [],
} satisfies Given;

type Given = { [Key in keyof typeof READERS]?: ReturnType<(typeof READERS)[Key]> };
export type Settings = Given & Required<Pick<Given, keyof typeof DEFAULTS>> & { home: string };

/** Flags, then the environment, then config.toml in the home, then the defaults. Nothing comes from the working folder. */
export async function readSettings(flags: Given = {}, env: NodeJS.ProcessEnv = process.env): Promise<Settings> {
  const home = homePath(env);
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  return {
    ...DEFAULTS,
    ...(await fromFile(filesOf(home).config)),
    ...fromEnvironment(env),
    ...Object.fromEntries(given),
    home,
  };
}

/** The variables that give another process these settings. */
export function asEnvironment(settings: Given): Record<string, string> {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [variableOf(key), String(value)]));
}

export function variableOf(key: string): string {
  return `MEMORY_${key.toUpperCase()}`;
}

function fromEnvironment(env: NodeJS.ProcessEnv): Given {
  const values = Object.keys(READERS).map((key) => [
    key,
    env[variableOf(key)] || (key === "user" && env.YOURMEMORY_USER),
  ]);
  return checked(Object.fromEntries(values.filter(([, value]) => value)), variableOf, process.cwd);
}

async function fromFile(path: string): Promise<Given> {
  if (!existsSync(path)) return {};
  const { parse, TomlError } = await import("smol-toml");
  let values: Record<string, unknown>;
  try {
    values = parse(readFileSync(path, "utf8").replace(/^\uFEFF/, ""));
  } catch (error) {
    const cause = error instanceof TomlError ? `line ${error.line} is not TOML` : messageOf(error);
    throw new MemoryError("refused", `Cannot read ${path}: ${cause}. Mend the file, or remove it.`);
  }
  return checked(
    values,
    (key) => `${key} in ${path}`,
    () => dirname(path),
  );
}

function checked(values: Record<string, unknown>, nameOf: (key: string) => string, base: () => string): Given {
  const entries = Object.entries(values).map(([key, value]) => {
    try {
      if (!Object.hasOwn(READERS, key)) wrong(`one of the settings: ${Object.keys(READERS).join(", ")}`);
      return [key, READERS[key as keyof Given](value)];
    } catch (error) {
      throw new MemoryError("refused", `Cannot use the settings: ${nameOf(key)} ${messageOf(error)}.`);
    }
  });
  const given: Given = Object.fromEntries(entries);
  return given.model_dir ? { ...given, model_dir: resolve(base(), given.model_dir) } : given;
}
