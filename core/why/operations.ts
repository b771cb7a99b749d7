import * as z from "zod";
import { query } from "../fields.ts";
import { operation } from "../operation.ts";
import { recallInput } from "../operations/recall.ts";
import { trace } from "./trace.ts";

const MOST_TEXTS = 50;

/** Where a recall loses a text, if it does. */
const why = operation({
  action: "trace a recall",
  input: recallInput.extend({
    /** Any one of these will do. */
    expect: z.array(query).min(1).max(MOST_TEXTS),
  }),
  run: (context, { expect, ...asked }) => trace(context, asked, expect),
});

export const whyOperations = { why };
