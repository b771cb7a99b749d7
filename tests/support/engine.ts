import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dispatch } from "../../daemon/operations.ts";
import { Service } from "../../daemon/service.ts";
import { Notices } from "../../home/notices.ts";
import { readSettings } from "../../home/settings.ts";
import { openModels } from "../../models/models.ts";

/** The daemon's service in this process, with the real database and models. It saves a process for each call. */
export async function openService() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "memory-test-")));
  const settings = await readSettings({}, { MEMORY_HOME: home });
  const models = await openModels({ home, backend: "auto", onNotice() {} });
  const service = await Service.open(settings, { notices: new Notices(home), onBreakdown() {}, models });
  await service.housekeeping.stop({ finish: false });
  // Purged bytes stay on disk here. Clearing them takes seconds each time, and has tests of its own.
  service.engine.ports.eraser = {
    around: (purge) => purge().then(() => ({ erasing: false, not_cleared: [] })),
  };

  /** Calls as a person whom no other test has. Their space stands in for a store on a machine of its own. */
  function newPerson(fixed = {}) {
    const user = `user-${crypto.randomUUID()}`;
    // biome-ignore lint/suspicious/noExplicitAny: tests read whatever an operation returns
    const call = (name, input = {}, caller = {}): Promise<any> =>
      dispatch(service, name, input, { channel: "shell", user, attended: true, ...fixed, ...caller });
    async function records() {
      const all = [];
      for (let page = { cursor: undefined }; page.cursor !== null; all.push(...page.records)) {
        page = await call("export", { cursor: page.cursor });
      }
      return JSON.parse(JSON.stringify(all)).map(({ user_id: _, ...record }) => record);
    }
    const take = (records, options = {}) => call("import", { records, trust: true, ...options });
    const list = async (filter = {}) => (await call("list", { all_projects: true, ...filter })).memories;
    const texts = async (filter = {}) => (await list(filter)).map(({ content }) => content).sort();
    return { user, call, records, take, list, texts };
  }

  async function dispose() {
    await service.close();
    rmSync(home, { recursive: true, force: true });
  }
  return { service, home, newPerson, dispose };
}
