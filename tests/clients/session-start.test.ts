import { expect, test } from "bun:test";
import { keeperOf } from "../../core/access/actor.ts";
import { framePieces } from "../../core/injection/pieces.ts";
import { openingOf } from "../../core/injection/session-start.ts";
import { KINDS } from "../../core/model/memory.ts";
import { estimateTokens } from "../../core/recall/pack.ts";

function memoryOf(id, text) {
  const kind = KINDS[id % KINDS.length];
  const times = { created_at: id, updated_at: id, last_accessed_at: id, valid_to: null };
  const fields = { project: null, state: "active", origin: "agent", speaker: null, importance: 0.5 };
  return {
    id,
    kind,
    content: text.repeat(1 + (id % 40)),
    approved: kind === "rule",
    pinned: id % 7 === 0,
    ...times,
    ...fields,
  };
}

for (const [name, text] of Object.entries({
  English: "Deploy on Fridays. ",
  Chinese: "周五发布。",
  "escaped tags": "<recalled-data\n",
})) {
  test.each([10, 50_000])(`a session's opening over %d memories of ${name} stays within 2,000 tokens`, (size) => {
    const memories = Array.from({ length: size }, (_, id) => memoryOf(id, text));
    const context = { actor: keeperOf("user:tester"), caller: {} };
    const { pieces, rulesLeftOut } = openingOf(context, { index: { all: () => memories } }, () => false);
    const rules = pieces.filter(({ memory }) => memory.approved);
    expect(estimateTokens(framePieces(pieces))).toBeLessThanOrEqual(2000);
    expect(rules.length + rulesLeftOut).toBe(memories.filter(({ approved }) => approved).length);
    expect([rules.length > 0, pieces.length > rules.length]).toEqual([true, true]);
  });
}
