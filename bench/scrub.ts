import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { typedText } from "../clients/claude-code/wording.ts";
import { spokenText } from "../core/capture/spoken-text.ts";
import { scrubSecrets } from "../core/scrub/secrets.ts";
import { interleaved } from "./speed/timing.ts";

/** In a form, `%s` stands for the secret: the one that is paired with it, or else a random one. */
interface Forms {
  readonly secret: readonly (string | [form: string, secret: string])[];
  readonly harmless: readonly string[];
}

const OWN_FORMS = join(import.meta.dir, "../tests/fixtures/secret-forms.json");
const RANDOM_SECRETS = fc.sample(fc.noBias(fc.stringMatching(/^[A-Za-z0-9]{20}$/)), { seed: 1, numRuns: 200 });
/** The longest message that capture keeps whole. */
const USUAL_LENGTH = 32_000;
const HOSTILE = ["password=", "key ", "token=$A", "<private>x</private>", "<command-name>x</command-name>"];

/**
 * Scores scrubbing on `--forms FILE`, and times it at ten times the size. With `--data FOLDER`, it also prints every
 * line that it changes in the Claude Code transcripts there, which are `.tar.gz` archives of `.jsonl` files.
 */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { forms: { type: "string" }, data: { type: "string" } } });
  const forms: Forms = await Bun.file(values.forms ?? OWN_FORMS).json();
  scoreForms(forms);
  const samples = new Map([
    ["the forms", [...forms.secret.map((form) => trialsOf(form)[0].text), ...forms.harmless].join("\n")],
    ...HOSTILE.map((unit) => [`repeated ${JSON.stringify(unit)}`, unit] as const),
  ]);
  if (values.data) {
    const { messages, commands } = await readTranscripts(values.data);
    listChanges("messages", messages);
    listChanges("commands", commands);
    samples.set("a message of the transcripts", [...messages].find(({ length }) => length > 5_000) ?? "-");
  }
  console.log(`\nCapturing ${10 * USUAL_LENGTH} characters, against ${USUAL_LENGTH} (linear is 10)`);
  for (const [name, sample] of samples) await timeGrowth(name, sample);
}

function trialsOf(form: Forms["secret"][number]): { text: string; secret: string }[] {
  const [template, secrets] = typeof form === "string" ? [form, RANDOM_SECRETS] : [form[0], [form[1]]];
  return secrets.map((secret) => ({ text: template.split("%s").join(secret), secret }));
}

function scoreForms({ secret, harmless }: Forms): void {
  let kept = 0;
  for (const form of secret) {
    const trials = trialsOf(form);
    const leaks = trials.filter(({ text, secret }) => {
      const scrubbed = scrubSecrets(text).text;
      return scrubbed.includes(secret.slice(0, 10)) || scrubbed.includes(secret.slice(-10));
    });
    kept += leaks.length / trials.length;
    if (leaks.length > 0) console.log(`  kept ${leaks.length} of ${trials.length}: ${JSON.stringify(leaks[0].text)}`);
  }
  const changed = harmless.filter((text) => scrubSecrets(text).text !== text);
  for (const text of changed) console.log(`  changed: ${JSON.stringify(text)}`);
  const share = (count: number, total: number): string => `${((100 * count) / total).toFixed(2)}% of ${total}`;
  console.log(`Secrets kept: ${share(kept, secret.length)} forms`);
  console.log(`Harmless texts changed: ${share(changed.length, harmless.length)}`);
}

/** Each distinct text that a person or model wrote, and each distinct shell command. */
async function readTranscripts(folder: string): Promise<{ messages: Set<string>; commands: Set<string> }> {
  const [messages, commands] = [new Set<string>(), new Set<string>()];
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".tar.gz"))) {
    const files = await new Bun.Archive(await Bun.file(join(folder, name)).bytes()).files("**/*.jsonl");
    for (const file of files.values()) {
      for (const line of (await file.text()).split("\n").filter(Boolean)) {
        const content = JSON.parse(line).message?.content ?? [];
        for (const block of typeof content === "string" ? [{ text: content }] : content) {
          if (typeof block.text === "string") messages.add(block.text);
          if (typeof block.input?.command === "string") commands.add(block.input.command);
        }
      }
    }
  }
  return { messages, commands };
}

function listChanges(name: string, texts: ReadonlySet<string>): void {
  const changed = [...texts].map((text) => [text, scrubSecrets(text).text]).filter(([text, after]) => text !== after);
  console.log(`\nChanged: ${changed.length} of ${texts.size} ${name}. Read each line to see that it held a secret.`);
  const lines = changed.flatMap(([text, after]) => [
    ...new Set(text.split("\n")).difference(new Set(after.split("\n"))),
  ]);
  for (const line of new Set(lines)) console.log(`  ${line.trim().slice(0, 160)}`);
}

/** In milliseconds of processor time, which other work on the machine disturbs less than it does the clock. */
async function captureTime(message: string): Promise<number> {
  const before = process.cpuUsage();
  spokenText(typedText(message));
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function timeGrowth(name: string, sample: string): Promise<void> {
  const usual = sample.repeat(Math.ceil(USUAL_LENGTH / sample.length)).slice(0, USUAL_LENGTH);
  const tenfold = usual.repeat(10);
  const { small, large } = await interleaved(
    7,
    { small: () => captureTime(usual), large: () => captureTime(tenfold) },
    3,
  );
  const ratio = (large.median / small.median).toFixed(1);
  console.log(`  ${name.padEnd(44)} ${ratio.padStart(5)}  (${large.median.toFixed(0)} ms)`);
}
