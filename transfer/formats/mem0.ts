import { stableUid } from "../../core/hashes.ts";
import { type Entry, type Format, fieldsLeftOut, fromJson, hasJson, type Input, textOf } from "../format.ts";
import type { Fields } from "../input/fields.ts";
import type { JsonItem } from "../input/json-items.ts";

/** What `get_all` returns unless it is asked for more. */
const DEFAULT_PAGE = 20;

function rawRecordOf(value: Fields, list: string | undefined): Fields {
  if (list === "relations") {
    const words = [value.source, value.relationship, value.target ?? value.destination];
    return { content: words.map(textOf).join(" ").replaceAll("_", " ") };
  }
  return {
    uid: value.id === undefined ? undefined : stableUid("mem0", value.id, value.created_at),
    content: value.memory,
    // mem0's user is whom a memory is about, and seldom a login.
    speaker: value.actor_id ?? value.user_id,
    agent_id: value.agent_id,
    thread: value.run_id,
    created_at: value.created_at,
    updated_at: value.updated_at,
    valid_to: value.expiration_date,
  };
}

async function* read(input: Input): AsyncGenerator<Entry> {
  let count = 0;
  let page: Fields = {};
  yield* fromJson(
    input,
    (value: Fields, { line, list }: JsonItem): Entry[] => {
      if (list !== "relations") count++;
      return [{ line, raw: rawRecordOf(value, list) }, ...fieldsLeftOut(value, ["metadata", "categories"])];
    },
    (wrapper: Fields): Entry[] => {
      page = wrapper;
      return [];
    },
  );
  if (page.next) yield { notice: "mem0 has more pages than this file holds. Import the others too." };
  else if (count === DEFAULT_PAGE && page.count !== count) {
    yield {
      notice: `It holds exactly ${count} memories, mem0's default limit. Export with a larger top_k to get all.`,
    };
  }
}

export const mem0: Format = {
  name: "mem0",
  recognises: (sample) => hasJson(sample, (value) => typeof value.memory === "string" && "id" in value),
  read,
};
