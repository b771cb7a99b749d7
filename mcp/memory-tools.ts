import * as z from "zod";
import { dayOf } from "../core/dates.ts";
import { MemoryError } from "../core/errors.ts";
import { CATEGORIES, KINDS, VISIBILITIES } from "../core/model/memory.ts";
import type { MemoryView } from "../core/model/view.ts";
import type { Written } from "../core/operations/remember.ts";
import { authorshipOf, DATA_NOTICE, outdatedOf } from "./recall-tool.ts";
import { tool } from "./tool.ts";

const PREVIEW_CHARACTERS = 300;

const NO_PROJECT =
  "No project is known, so this holds in all of them. If it is about one, forget it and store it again with folder.";

const IMPORTANCE = "must be a number from 0 to 1, such as 0.8";
/** As YourMemory takes it: a number or its text, clamped. It is listed as a number, since Gemini refuses a list of types. */
export const importance = z
  .preprocess(
    (given) => (typeof given === "string" && given.trim() !== "" ? Number(given) : given),
    z.number(IMPORTANCE).transform((given) => Math.min(1, Math.max(0, given))),
  )
  .optional();

export const category = z.preprocess(
  (given) => (typeof given === "string" ? given.trim().toLowerCase() : given),
  z.enum(CATEGORIES),
);

export const storeMemory = tool({
  description:
    "Store one self-contained fact, decision, preference or lesson that will matter in a later session. A repeat strengthens the known memory. A changed fact replaces it, or marks it outdated: forget returned conflicts that are untrue.",
  annotations: {
    title: "Store a memory",
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: true,
    openWorldHint: false,
  },
  isScoped: true,
  input: z.object({
    content: z.string().describe("A statement, not a question."),
    importance: importance.describe("0 to 1; higher fades slower. Default 0.5."),
    category: category.optional(),
    kind: z.enum(KINDS).optional().describe("Default note. A rule says how to behave, and awaits the user's approval."),
    scope: z
      .enum(["project", "global", "team"])
      .optional()
      .describe(
        "Default project. global holds in every project. team sends it to the user's colleagues: only when asked to.",
      ),
    supersedes: z.number().optional().describe("The id of a memory that this makes untrue."),
    context_paths: z.array(z.string()).optional().describe("Files that it concerns."),
    visibility: z.enum(VISIBILITIES).optional(),
    pinned: z.boolean().optional().describe("It never fades, and every session starts with it."),
    expires_at: z.string().optional().describe("A date after which it fades."),
    created_at: z.string().optional().describe("ISO 8601, if not now."),
  }),
  async run({ call, timeZone, needsFolder }, { scope, created_at, ...asked }) {
    const place = { global: scope === "global", team: scope === "team" };
    const written = await call("remember", { ...asked, ...place, at: created_at });
    return { stored: 1, ...replyOf(written, timeZone), ...(needsFolder && !place.global && { hint: NO_PROJECT }) };
  },
});

export const updateMemory = tool({
  description: "Replace the whole text of a memory that is outdated or wrong. The old text is kept in its history.",
  annotations: {
    title: "Update a memory",
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: true,
    openWorldHint: false,
  },
  input: z.object({
    memory_id: z.number().optional().describe("The memory to change. Give this or id."),
    id: z.number().optional(),
    new_content: z.string(),
    importance,
  }),
  async run({ call, timeZone }, { memory_id, id = memory_id, new_content, importance }) {
    if (id === undefined)
      throw new MemoryError("invalid", "memory_id is missing. Give the id that recall_memory returned.");
    return { updated: 1, ...replyOf(await call("update", { id, content: new_content, importance }), timeZone) };
  },
});

export const getMemory = tool({
  description: "Get one memory's full text, history and neighbours.",
  annotations: { title: "Get a memory", readOnlyHint: true, openWorldHint: false },
  input: z.object({ id: z.number() }),
  async run({ call, timeZone }, { id }) {
    const { links, history, ...memory } = await call("show", { id, links: 5 });
    return {
      notice: DATA_NOTICE,
      ...memory,
      date: dayOf(memory.created_at, timeZone),
      history: history.map((text) => ({ ...text, date: dayOf(text.written_at, timeZone) })),
      neighbors: previewsOf(links, timeZone),
    };
  },
});

export const forgetMemory = tool({
  description: "Take a wrong or unwanted memory out of recall. The user can restore it.",
  annotations: {
    title: "Forget a memory",
    readOnlyHint: false,
    destructiveHint: true,
    idempotentHint: true,
    openWorldHint: false,
  },
  input: z.object({ id: z.number() }),
  async run({ call }, { id }) {
    const { forgotten } = await call("forget", { ids: [id] });
    return { forgotten, id, restorable: true };
  },
});

export function replyOf(written: Written, timeZone: string): object {
  const { id, category, importance, agent_id, visibility, action, kind, project, conflicts, replaced, scrubbed } =
    written;
  return {
    ...{
      id,
      content: clipped(written, 10 * PREVIEW_CHARACTERS),
      category,
      importance,
      agent_id,
      visibility,
      action,
      kind,
      project,
    },
    expires_at: written.expires_at ?? undefined,
    ...outdatedOf(written, timeZone),
    ...authorshipOf(written),
    conflicts: previewsOf(conflicts, timeZone),
    ...(replaced.length > 0 && { replaced: previewsOf(replaced, timeZone) }),
    ...(conflicts.length + replaced.length > 0 && { notice: DATA_NOTICE }),
    ...(scrubbed.length > 0 && { scrubbed }),
  };
}

function previewsOf(memories: readonly MemoryView[], timeZone: string): object[] {
  return memories.map((memory) => {
    const { id, kind, origin, approved, created_at } = memory;
    const content = clipped(memory, PREVIEW_CHARACTERS);
    const date = dayOf(created_at, timeZone);
    return {
      id,
      content,
      kind,
      origin,
      approved,
      created_at,
      date,
      ...outdatedOf(memory, timeZone),
      ...authorshipOf(memory),
    };
  });
}

export function clipped({ id, content }: MemoryView, length: number): string {
  return content.length <= length
    ? content
    : `${content.slice(0, length).toWellFormed()} [clipped: part of memory ${id}]`;
}
