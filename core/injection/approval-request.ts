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
const OFFERED = { rules: 3, length: 1500 };
/** How long a rule counts as new, and how long a code is good for. */
const FRESH = DAY;

function newCode(): string {
  const pick = (from: string): string => from.charAt(randomInt(from.length));
  return pick(CODE_DIGITS) + Array.from({ length: CODE_LENGTH - 1 }, () => pick(CODE_DIGITS + CODE_LETTERS)).join("");
}

function listed(rules: readonly Pick<Memory, "id">[]): string {
  return rules.map(({ id }) => `#${id}`).join(", ");
}

/** Puts new, unapproved rules to the person, once in each session. The text holds the code: never show it to a model. */
export async function offerRules(context: Context, id: string): Promise<string | undefined> {
  const { actor, caller, space, now } = context;
  const { index, catalog } = await space.read();
  const since = Math.max((await readSession(context, id)).offered_at, now - FRESH);
  const scope = scopeOf(catalog, {}, caller);
  const waiting = [...index.all()]
    .filter((memory) => memory.kind === "rule" && !memory.approved && memory.state === "active")
    .filter((rule) => rule.updated_at > since && inScope(scope, rule) && actor.sees(rule))
    .sort((a, b) => b.updated_at - a.updated_at);
  const rules = waiting.filter((rule) => revealed(rule.content).length <= OFFERED.length).slice(0, OFFERED.rules);
  if (rules.length === 0) return undefined;

  const code = newCode();
  const offer = {
    code: sha256(code),
    rules: rules.map((rule) => ({ id: rule.id, text: sha256(rule.content) })),
    at: now,
  };
  await changeSession(context, id, () => ({ offer, offered_at: waiting[0].updated_at }));
  const more = waiting.length - rules.length;
  return [
    `memory: ${rules.length === 1 ? "a new rule waits" : "new rules wait"} for your approval.`,
    ...rules.map(
      (rule) => `  #${rule.id} (${revealed(rule.project ?? "all projects")}) ${revealed(rule.content, "      ")}`,
    ),
    `Reply "approve ${code}" to make ${rules.length === 1 ? "it a standing order" : "them standing orders"}, or just go on.`,
    ...(more > 0 ? [`${more} more can be read with \`memory review\`.`] : []),
  ].join("\n");
}

/** Approves what a code was shown with, as far as it is unchanged. A code gets one try, so it cannot be guessed. */
export async function acceptOffer(
  context: Context,
  id: string,
  code: string,
): Promise<{ approved: Memory[]; notice: string }> {
  const { engine, caller, space, now } = context;
  const { index } = await space.read();
  const { offer } = await readSession(context, id);
  if (offer) await changeSession(context, id, () => ({ offer: null }));
  if (offer?.code !== sha256(code) || now - offer.at > FRESH) {
    return { approved: [], notice: "memory: that code is not valid, so nothing was approved. Run `memory review`." };
  }
  const rules = offer.rules.flatMap((rule) => {
    const memory = index.get(rule.id);
    return memory && isCurrent(memory) && sha256(memory.content) === rule.text ? [memory] : [];
  });
  const person = { ...caller, attended: true };
  if (rules.length > 0)
    await approve.run(engine.contextOf(await authenticate(person, context.ports.directory), person), { rules });
  const changed = offer.rules.filter((rule) => !rules.some((memory) => memory.id === rule.id));
  const notice = [
    rules.length > 0 && `approved ${listed(rules)}.`,
    changed.length > 0 && `${listed(changed)} changed after you saw it and was not approved. Run \`memory review\`.`,
  ];
  return {
    approved: rules.flatMap((rule) => index.get(rule.id) ?? []),
    notice: `memory: ${notice.filter(Boolean).join(" ")}`,
  };
}
