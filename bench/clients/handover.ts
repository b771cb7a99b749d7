/** One piece of work is done in each real client. It is imported from the client's history, or handed on by the hooks. */
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DRIVERS, type Driver } from "./drivers.ts";
import { report } from "./report.ts";
import { MEMORY, Sandbox } from "./sandbox.ts";
import { startScriptedModel, type Turn } from "./scripted-model.ts";

const BRANCH = "cart-limit";
const REQUEST = "Raise the cart limit to twenty items";
const OPEN = "Add a regression test for wholesale baskets";
const REPLY = `The cart limit is now twenty.\n\nNext steps:\n- ${OPEN}`;
const NOTE = "Finance signs off every change to this constant";
const EDIT_BLOCK = "cart.py\n```\n<<<<<<< SEARCH\nlimit = 10\n=======\nlimit = 20\n>>>>>>> REPLACE\n```\n\n";

interface Stored {
  kind: string;
  content: string;
  project: string;
  branch: string;
  client: string;
  context_paths: string[];
}

async function newShop(): Promise<Sandbox> {
  const sandbox = new Sandbox();
  writeFileSync(join(sandbox.project, "cart.py"), "limit = 10\n");
  const git = `git init -qb ${BRANCH} && git add . && git -c user.name=Dana -c user.email=dana@example.com commit -qm Start`;
  await sandbox.run(["sh", "-c", git]);
  return sandbox;
}

/** Prepares a client, and gives a function that runs it on some turns. That returns the requests of the work itself. */
function drive(
  driver: Driver,
  sandbox: Sandbox,
  stack: AsyncDisposableStack,
): (prompt: string, turns: Turn[]) => Promise<string[]> {
  let [script, requests]: [Turn[], string[]] = [[], []];
  const model = stack.use(
    startScriptedModel((request) => {
      // A request with no tools asks for a title.
      if (driver.tools && !JSON.parse(request).tools?.length) return "Title";
      requests.push(request);
      return script.shift() ?? "Done.";
    }),
  );
  const { args, env } = driver.prepare(sandbox, model.url);
  return async (prompt, turns) => {
    [script, requests] = [[...turns], []];
    // The machine may be too busy for the deadlines that keep a person from waiting.
    await sandbox.run([driver.install(), ...args, prompt], { env: { ...env, MEMORY_HOOK_DEADLINE_MS: "14000" } });
    return requests;
  };
}

function work({ tools }: Driver, { project }: Sandbox): Turn[] {
  if (!tools) return [EDIT_BLOCK + REPLY];
  const file = join(project, "cart.py");
  return [
    { ...tools.read(file), say: "Let me look at the file first." },
    tools.run("git log --one-line -1"),
    tools.run("git log --oneline -1"),
    tools.edit(file),
    REPLY,
  ];
}

/** The two messages, the lesson and the digest, once each, and nothing else. */
async function checkStored(name: string, { id, tools }: Driver, sandbox: Sandbox): Promise<void> {
  while ((await sandbox.memory<{ capturing: boolean }>("status")).capturing) await Bun.sleep(200);
  const { memories } = await sandbox.memory<{ memories: Stored[] }>("list", "--origin", "captured");
  const of = (kind: string): Stored[] => memories.filter((memory) => memory.kind === kind);
  const [digest] = of("recap");
  const isRight =
    of("episode")
      .map(({ content }) => content)
      .join() === [REPLY, REQUEST].join() &&
    of("lesson").length === (tools ? 1 : 0) &&
    of("recap").length === 1 &&
    digest.content.includes(OPEN) &&
    digest.context_paths.join() === "cart.py" &&
    memories.every(({ project, branch, client }) => project === "shop" && branch === BRANCH && client === id);
  report(
    name,
    isRight,
    isRight
      ? ""
      : JSON.stringify(
          memories.map(({ kind, content, branch, context_paths }) => [kind, content, branch, context_paths]),
        ),
  );
  const again = await sandbox.memory<{ imported: number; notices: string[] }>("import", "--format", id);
  const unread = again.notices.filter((notice) => notice.startsWith("Left out"));
  report(
    "  and an import then adds nothing, and knows every line",
    again.imported + unread.length === 0,
    unread.join(" "),
  );
}

export async function checkHistory(driver: Driver): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(await newShop());
  await drive(driver, sandbox, stack)(REQUEST, work(driver, sandbox));
  await sandbox.memory("import", "--format", driver.id);
  await checkStored(`${driver.title}: its own history imports`, driver, sandbox);
}

/** Cline's model hears a hook only after a call. */
export async function checkHandover(driver: Driver, next: Driver): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(await newShop());
  const [first, second] = [drive(driver, sandbox, stack), drive(next, sandbox, stack)];
  await sandbox.memory("setup", driver.id, next.id, "--yes");
  await sandbox.memory("remember", NOTE, "--path", "cart.py");
  const requests = await first(REQUEST, work(driver, sandbox));
  if (driver.tools) {
    const told = requests.map((request) => request.split(NOTE).length - 1);
    report(
      `${driver.title}: a note on a file comes once, when it is read`,
      told[0] === 0 && told[1] === 1 && told.at(-1) === 1,
      told.join(),
    );
    await checkStored(`${driver.title}: its hooks capture the work`, driver, sandbox);
  }
  const isLate = next === DRIVERS.cline;
  const heard = await second("Carry on", isLate ? [DRIVERS.cline.tools.run("true")] : []);
  report(
    `${driver.title}'s open work is in ${next.title}'s ${isLate ? "second" : "first"} request`,
    heard[Number(isLate)].includes(OPEN),
  );
}

/** The worst crash: the program that the hooks name is gone. */
export async function checkBrokenHooks(driver: Driver): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(await newShop());
  const run = drive(driver, sandbox, stack);
  const link = join(sandbox.home, "memory");
  symlinkSync(MEMORY, link);
  await sandbox.run([link, "setup", driver.id, "--yes"]);
  rmSync(link);
  const requests = await run(REQUEST, work(driver, sandbox));
  const isDone =
    readFileSync(join(sandbox.project, "cart.py"), "utf8").includes("20") && requests[1].includes("limit = 10");
  report(`${driver.title}: with our program gone, its tools still run and their results arrive`, isDone);
}
