import { randomInt } from "node:crypto";
import { authenticate } from "../access/actor.ts";
import { DAY } from "../forgetting/strength.ts";
import { sha256 } from "../hashes.ts";
import { isCurrent, type Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { approve } from "../operations/curate.ts";
import { inScope, scopeOf } from "../projects/scope.ts";
import { CODE_DIGITS, CODE_LENGTH, CODE_LETTERS } from "./approval-reply.ts";
import { revealed } from "./revealed.ts";
import { changeSession, readSession } from "./session.ts";

/** As much as a person will read in a chat. The rest waits for `memory review`. */
const REQUESTED = { rules: 3, length: 1500 };
/** How long a rule counts as new, and how long a code is good for. */
const FRESH = DAY;

const ASKED_BOOKMARK = "approvals-asked";

function newCode(): string {
  const pick = (from: string): string => from.charAt(randomInt(from.length));
  return pick(CODE_DIGITS) + Array.from({ length: CODE_LENGTH - 1 }, () => pick(CODE_DIGITS + CODE_LETTERS)).join("");
}

function listed(rules: readonly Pick<Memory, "id">[]): string {
  return rules.map(({ id }) => `#${id}`).join(", ");
}

/** How often, and when last, each waiting rule was put to the person, by id. */
type Asked = Record<number, { times: number; at: number }>;

/**
 * Puts rules that wait for approval to the person: a new one once in each session, and an overlooked one again after
 * 2, 4, 8… days, in one session a day at most. The text holds the code: never show it to a model.
 */
export async function requestApproval(context: Context, id: string, scripted: boolean): Promise<string | undefined> {
  const { actor, caller, ports, space, now } = context;
  const { index, catalog } = await space.read();
  const scope = scopeOf(catalog, {}, caller);
  const unapproved = [...index.all()].filter(
    ({ kind, approved, state }) => kind === "rule" && !approved && state === "active",
  );
  const waiting = unapproved
    .filter((rule) => inScope(scope, rule) && actor.sees(rule) && !rule.muted)
    .sort((a, b) => b.updated_at - a.updated_at);
  if (waiting.length === 0) return undefined;
  const session = await readSession(context, id);
  const asked = ((await ports.store.bookmark(space.name, ASKED_BOOKMARK)) ?? {}) as Asked;
  const mayRemind =
    !scripted && session.requested_at === 0 && waiting.every((rule) => now - (asked[rule.id]?.at ?? 0) >= DAY);
  const isNew = ({ updated_at }: Memory): boolean => updated_at > Math.max(session.requested_at, now - FRESH);
  const isOverdue = ({ id }: Memory): boolean =>
    mayRemind && now - (asked[id]?.at ?? 0) >= 2 ** (asked[id]?.times ?? 0) * DAY;
  const rules = waiting
    .filter((rule) => (isNew(rule) || isOverdue(rule)) && revealed(rule.content).length <= REQUESTED.length)
    .slice(0, REQUESTED.rules);
  if (rules.length === 0) return undefined;
  const code = newCode();
  const request = {
    code: sha256(code),
    rules: rules.map((rule) => ({ id: rule.id, text: sha256(rule.content) })),
    at: now,
  };
  const counted = unapproved.flatMap((rule) => {
    const times = isNew(rule) ? 1 : (asked[rule.id]?.times ?? 0) + 1;
    return rules.includes(rule) && !scripted
      ? [[rule.id, { times, at: now }]]
      : rule.id in asked
        ? [[rule.id, asked[rule.id]]]
        : [];
  });
  const change = { request, requested_at: waiting[0].updated_at };
  await changeSession(context, id, () => change, { [ASKED_BOOKMARK]: Object.fromEntries(counted) });
  const more = waiting.length - rules.length;
  return [
    `memory: ${rules.length === 1 ? "a rule waits" : "rules wait"} for your approval.`,
    ...rules.map(
      (rule) => `  #${rule.id} (${revealed(rule.project ?? "all projects")}) ${revealed(rule.content, "      ")}`,
    ),
    `Reply "approve ${code}" to make ${rules.length === 1 ? "it a standing order" : "them standing orders"}, or just go on.`,
    ...(more > 0 ? [`${more} more can be read with \`memory review\`.`] : []),
  ].join("\n");
}

/** Approves what a code was shown with, as far as it is unchanged. A code gets one try, so it cannot be guessed. */
export async function acceptApproval(
  context: Context,
  id: string,
  code: string,
): Promise<{ approved: Memory[]; notice: string }> {
  const { engine, caller, space, now } = context;
  const { index } = await space.read();
  const { request } = await readSession(context, id);
  if (request) await changeSession(context, id, () => ({ request: null }));
  if (request?.code !== sha256(code) || now - request.at > FRESH) {
    return { approved: [], notice: "memory: that code is not valid, so nothing was approved. Run `memory review`." };
  }
  const rules = request.rules.flatMap((rule) => {
    const memory = index.get(rule.id);
    return memory && isCurrent(memory) && sha256(memory.content) === rule.text ? [memory] : [];
  });
  const person = { ...caller, attended: true };
  if (rules.length > 0)
    await approve.run(engine.contextOf(await authenticate(person, context.ports.directory), person), { rules });
  const changed = request.rules.filter((rule) => !rules.some((memory) => memory.id === rule.id));
  const notice = [
    rules.length > 0 && `approved ${listed(rules)}.`,
    changed.length > 0 && `${listed(changed)} changed after you saw it and was not approved. Run \`memory review\`.`,
  ];
  return {
    approved: rules.flatMap((rule) => index.get(rule.id) ?? []),
    notice: `memory: ${notice.filter(Boolean).join(" ")}`,
  };
}
