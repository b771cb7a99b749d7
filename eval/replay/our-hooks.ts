/** This program's capture and injection, run in this process on a store of their own. */

import { MemoryError } from "../../core/errors.ts";
import { isInTurn } from "../../core/injection/hook-events.ts";
import { captureOperations } from "../../daemon/capture-operations.ts";
import { Service } from "../../daemon/service.ts";
import { deliverTo } from "../../home/inbox.ts";
import { Notices } from "../../home/notices.ts";
import { prepareHome } from "../../home/paths.ts";
import { asEnvironment, readSettings, type Settings } from "../../home/settings.ts";
import { openModels } from "../../models/models.ts";
import { callerOf } from "../../rpc/local-caller.ts";
import type { Teller } from "./moments.ts";

/** A hook that gave up would turn a slow machine into misses. */
const PATIENCE_MS = 600_000;
const PROJECT = { name: "replayed", aliases: [] };

/** It has the person's models, and none of their memories, servers or other settings. */
export async function ourHooks(home: string, person: Settings): Promise<AsyncDisposable & { tell: Teller }> {
  const { backend, model_dir: modelDir } = person;
  const settings = await readSettings({}, { ...asEnvironment({ backend, model_dir: modelDir }), MEMORY_HOME: home });
  const notices = new Notices(prepareHome(home));
  const models = await openModels({ home, backend, modelDir, onNotice: () => {} });
  const service = await Service.open(settings, { notices, models, onBreakdown: () => {} });
  const hook = { ...callerOf(settings, "hook"), project: PROJECT };

  const tell: Teller = async ({ session: { id, client, scripted }, event, at, branch, events, ...about }) => {
    const { prompt, file, failure } = about;
    const caller = { ...hook, now: at };
    if (events.length > 0 || !isInTurn(event))
      deliverTo(home, { caller, session: { id, client, scripted }, event, at, events, commands: true });
    // A person takes longer to type than the last turn takes to embed.
    if (event === "prompt") await service.embedding.finish();
    const asked = { event, session: id, client, scripted, branch, prompt, failure, files: file ? [file] : [] };
    const patiently = { ...asked, has_file_hooks: true, deadline: Date.now() + PATIENCE_MS };
    const { context = "" } = await service.engine.run(captureOperations.hook, patiently, caller, { service, home });
    await service.capture.drained();
    const [fault] = event === "stop" ? notices.take() : [];
    if (fault) throw new MemoryError("storage", `The replay stopped, as its figures would be wrong. ${fault}`);
    return context;
  };
  return { tell, [Symbol.asyncDispose]: () => service.close() };
}
