import * as z from "zod";
import { query } from "../model/schemas.ts";
import { operation } from "../operation.ts";
import { recallInput } from "../operations/recall.ts";
import { mentions, mentionsWord } from "./mention.ts";
import { trace } from "./trace.ts";

const MOST_TEXTS = 50;

/** Where a recall loses a text, if it does. */
const why = operation({
  action: "trace a recall",
  input: recallInput.extend({
    /** Any one of these will do. */
    expect: z.array(query).min(1).max(MOST_TEXTS),
    /** They are words, so part of another word does not count. */
    words: z.boolean().default(false),
  }),
  run: (context, { expect, words, ...asked }) => trace(context, asked, expect, words ? mentionsWord : mentions),
});

export const whyOperations = { why };
