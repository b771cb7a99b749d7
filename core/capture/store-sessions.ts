import { wasChosen } from "../merge/stamps.ts";
import { DIGEST_REF, isCurrent, type Memory } from "../model/memory.ts";
import type { RecordOf } from "../model/records.ts";
import type { Context } from "../operation.ts";
import { giveWay, pagesOf } from "../queue.ts";
import { scrubSecrets } from "../scrub/secrets.ts";
import type { Draft } from "../space/draft.ts";
import { sessionUid } from "../transfer/incoming.ts";
import type { ImportOptions } from "../transfer/outcome.ts";
import { embedWaiting } from "../write/embed.ts";
import { type News, refreshDigest, UNDIGESTED_BOOKMARK } from "./digest/refresh.ts";
import { keysOf } from "./lessons/lesson-keys.ts";

/** Brings sessions' digests up to date, and retires the lessons whose failing form has worked since. */
export async function storeSessions(
  context: Context,
  records: readonly RecordOf<"session">[],
  { background }: Pick<ImportOptions, "background">,
): Promise<void> {
  const { actor, ports, space, now } = context;
  if (records.length === 0) return;
  const digests = await space.write((draft) =>
    records.flatMap((record) => {
      const { index, catalog, lookup } = draft.loaded;
      const { thread } = record;
      // The session may be known already, and in another project than its folder suggests now.
      const known = lookup.byRef({ thread, ref: DIGEST_REF, project: null, origin: "captured" });
      const session = { thread, project: known ? known.project : (record.project ?? null) };
      const said = index.threads
        .membersOf(session)
        .filter((memory) => memory.kind === "episode" || memory.kind === "recap");
      if (catalog.optOuts.get(thread)?.closed || !said.every((memory) => actor.mayChange(memory))) return [];
      retireLessons(context, draft, session.project, record.worked);
      return refreshDigest(draft, session, scrubbed(record), sessionUid(thread, DIGEST_REF), now) ?? [];
    }),
  );
  const { unembedded } = await space.read();
  if (!background)
    await embedWaiting(
      ports,
      space,
      digests.filter(({ id }) => unembedded.has(id)),
    );
}

/** Anybody may send such a record, so it is scrubbed like any other. */
function scrubbed({ at, branch, files, commits, tasks }: News): News {
  const clean = (text: string): string => scrubSecrets(text).text.replace(/\s+/g, " ").slice(0, 300).toWellFormed();
  return {
    ...{ at, branch, files },
    commits: commits.map(clean),
    tasks: tasks.map(({ whole, tasks }) => ({
      whole,
      tasks: tasks.map(({ id, text, done }) => ({ id: id?.replace(/[^\w.-]/g, ""), text: text && clean(text), done })),
    })),
  };
}

function retireLessons({ actor }: Context, draft: Draft, project: string | null, worked: Record<string, number>): void {
  for (const lesson of draft.loaded.lookup.all("lessons")) {
    const at = worked[keysOf(lesson).form ?? ""] ?? 0;
    const isKept = lesson.pinned || wasChosen(lesson, "state") || !actor.mayChange(lesson);
    if (lesson.project === project && isCurrent(lesson) && at > lesson.created_at && !isKept) {
      draft.edit(lesson, { state: "superseded", valid_to: at }, at);
    }
  }
}

/** Gives digests to the sessions that were captured without. Format 1 made none. */
export async function digestEarlierSessions({ ports, space, now }: Context): Promise<void> {
  const due = await ports.store.bookmark(space.name, UNDIGESTED_BOOKMARK);
  if (!due) return;
  const captured = [...(await space.read()).index.all()].filter(
    ({ origin, thread }) => origin === "captured" && thread !== null,
  );
  const sessions = [...Map.groupBy(captured, ({ project, thread }) => `${project} ${thread}`).values()];
  const latest = (members: Memory[]): number => members.reduce((most, { created_at }) => Math.max(most, created_at), 0);
  for (const page of pagesOf(sessions, 20)) {
    await space.write((draft) => {
      for (const members of page) {
        const [{ project, thread }] = members;
        const news = { at: latest(members), files: [], commits: [], tasks: [] };
        refreshDigest(draft, { project, thread }, news, sessionUid(thread ?? "", DIGEST_REF), now);
      }
    });
    await giveWay();
  }
  await space.write(async (draft) => {
    // An import that is still going on has set it anew.
    if ((await ports.store.bookmark(space.name, UNDIGESTED_BOOKMARK)) === due)
      draft.setBookmark(UNDIGESTED_BOOKMARK, null);
  });
}
