/**
 * Turns one session's events into records: its messages without the narration, its lessons, and what its digest needs.
 * Live hooks and imported history both come through here, and reading the same events twice gives the same records.
 */

import { isoTime } from "../dates.ts";
import { sha256 } from "../hashes.ts";
import { codeIn } from "../injection/approval-reply.ts";
import { withoutForgetRequests } from "../language/forget-request.ts";
import { LIMITS } from "../model/limits.ts";
import type { MemoryRecord, TransferRecord } from "../model/records.ts";
import type { KeptEvent, Planned, Rewound, Said, SessionInfo } from "./events.ts";
import { Learner, type Lesson } from "./lessons/learner.ts";
import { formsThatWorked } from "./lessons/lesson-keys.ts";
import { isNarration, leadsNowhere } from "./narration.ts";
import { preferenceIn } from "./preference.ts";
import { isRoutine } from "./routine.ts";

const ROLES = { prompt: "user", reply: "assistant", plan: "plan", summary: "summary" } as const;

/**
 * Names a message by its words, since hooks are handed text without the transcript's id for it. So a message is
 * stored once in its thread, whether a hook, a transcript or an import of history brings it first.
 */
export function refOf({ type, text }: Pick<Said, "type" | "text">): string {
  return `${ROLES[type]}:${sha256(text.replace(/\s+/g, "")).slice(0, 20)}`;
}

export class Recorder {
  readonly #session: SessionInfo;
  readonly #project: string | null;
  readonly #learner = new Learner();
  /** By ref. */
  readonly #ready = new Map<string, MemoryRecord>();
  /** Replies wait for the next event, which tells whether they were narration. */
  #replies: Said[] = [];
  /** The turn's last message so far. It gets the files that the turn edited. */
  #last: MemoryRecord | undefined;
  #edited = new Set<string>();
  #wasRewound = false;
  /** The turn only asks to forget something, which its replies would name again. */
  #isForgetting = false;
  #latest: { at: number; branch: string | null } | undefined;
  #notes = noNotes();

  constructor(session: SessionInfo, project: string | null) {
    this.#session = session;
    this.#project = project;
  }

  /** How many memories `take` would give. */
  get size(): number {
    return this.#ready.size;
  }

  add(event: KeptEvent): void {
    this.#latest = { at: event.at, branch: event.branch ?? this.#latest?.branch ?? null };
    if (event.type !== "reply") this.#keepReplies(!["prompt", "summary", "rewind"].includes(event.type));
    switch (event.type) {
      case "reply":
        if (!this.#isForgetting) this.#replies.push(event);
        return;
      case "prompt":
        this.#endTurn();
        this.#hear(event);
        return;
      case "plan":
      case "summary":
        this.#keep(event);
        return;
      case "edit":
        this.#edited.add(event.path);
        this.#notes.files.add(event.path);
        this.#learner.edited(event.path);
        return;
      case "outcome":
        for (const form of formsThatWorked(event)) this.#notes.worked[form] = event.at;
        this.#learn(this.#learner.ran(event));
        return;
      case "commit":
        this.#notes.commits.push(event.text);
        return;
      case "tasks":
        if (event.whole) this.#notes.tasks.length = 0;
        this.#notes.tasks.push(event);
        return;
      case "rewind":
        this.#endTurn();
        this.#wasRewound = true;
        for (const said of event.withdrawn) this.#withdraw(said, event.at);
    }
  }

  /** The records so far. */
  take(): TransferRecord[] {
    if (!this.#latest) return [];
    const { files, commits, tasks, worked } = this.#notes;
    const records: TransferRecord[] = [
      ...this.#ready.values(),
      {
        type: "session",
        thread: this.#session.id,
        project: this.#project,
        at: isoTime(this.#latest.at),
        branch: this.#latest.branch,
        files: [...files].slice(0, LIMITS.paths),
        commits,
        tasks: tasks.map(({ whole, tasks }) => ({ whole, tasks: [...tasks] })),
        worked,
      },
    ];
    this.#ready.clear();
    this.#notes = noNotes();
    return records;
  }

  /** The rest, when no more events are at hand. */
  end(): TransferRecord[] {
    this.#keepReplies(false);
    this.#endTurn();
    this.#learn(this.#learner.end());
    return this.take();
  }

  #hear(prompt: Said): void {
    const text = withoutForgetRequests(prompt.text);
    this.#isForgetting = text !== prompt.text.trim() && isRoutine(text);
    if (text === "" || this.#isForgetting || codeIn(text) !== undefined) return;
    this.#keep({ ...prompt, text });
    this.#offerRule({ ...prompt, text }, this.#wasRewound ? { state: "active" } : {});
  }

  /** A lasting preference becomes a rule, which waits for the person's approval like any other. */
  #offerRule(prompt: Said, state: Pick<MemoryRecord, "state" | "valid_to">): void {
    const content = this.#session.scripted ? undefined : preferenceIn(prompt.text);
    if (content === undefined) return;
    const ref = `rule:${refOf(prompt)}`;
    this.#ready.set(ref, { ...this.#recordOf(prompt), ...state, ref, content, kind: "rule" });
  }

  #keepReplies(beforeCall: boolean): void {
    for (const reply of this.#replies.splice(0))
      if (!(beforeCall ? isNarration : leadsNowhere)(reply.text)) this.#keep(reply);
  }

  #keep(said: Said): void {
    // A prompt that is sent again after a rewind has the ref of the one that was withdrawn.
    const record = { ...this.#recordOf(said), ...(this.#wasRewound && { state: "active" as const }) };
    const first = this.#ready.get(refOf(said));
    const kept = first && first.state !== "superseded" ? first : record;
    this.#ready.set(refOf(said), kept);
    if (said.type !== "summary") this.#last = kept;
  }

  #withdraw(said: Rewound["withdrawn"][number], at: number): void {
    if (said.type === "reply" && said.interim && isNarration(said.text)) return;
    const kept = said.type === "prompt" ? { ...said, text: withoutForgetRequests(said.text) } : said;
    if (kept.text === "") return;
    const ended = { state: "superseded", valid_to: isoTime(at) } as const;
    this.#ready.set(refOf(kept), { ...this.#recordOf(kept), ...ended });
    if (kept.type === "prompt") this.#offerRule(kept, ended);
  }

  #endTurn(): void {
    if (this.#last?.ref && this.#edited.size > 0) {
      this.#ready.set(this.#last.ref, { ...this.#last, context_paths: [...this.#edited].slice(0, LIMITS.paths) });
    }
    this.#last = undefined;
    this.#edited = new Set();
  }

  #learn(lessons: readonly Lesson[]): void {
    for (const { ref, text, failure } of lessons) {
      this.#ready.set(ref, {
        ...this.#common(failure),
        ref,
        content: text,
        kind: "lesson",
        category: "strategy",
        importance: 0.6,
      });
    }
  }

  #recordOf(said: Said): MemoryRecord {
    const spoken = { kind: "episode" as const, speaker: said.type === "prompt" ? "user" : "assistant" };
    return {
      ...this.#common(said),
      ref: refOf(said),
      content: said.text,
      ...(said.type === "summary" ? { kind: "recap" } : spoken),
    };
  }

  #common({ at, id, branch }: Pick<KeptEvent, "at" | "id" | "branch">): Omit<MemoryRecord, "content"> {
    const { id: thread, client, scripted } = this.#session;
    const fingerprint = id && sha256(id).slice(0, 32);
    return {
      origin: "captured",
      thread,
      project: this.#project,
      client,
      scripted,
      branch,
      created_at: isoTime(at),
      fingerprint,
    };
  }
}

function noNotes(): { files: Set<string>; commits: string[]; tasks: Planned[]; worked: Record<string, number> } {
  return { files: new Set(), commits: [], tasks: [], worked: {} };
}
