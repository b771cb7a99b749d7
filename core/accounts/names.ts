import * as z from "zod";
import { KEYLESS_AGENT, userName } from "../access/actor.ts";
import { VISIBILITIES } from "../model/memory.ts";
import { label } from "../model/schemas.ts";

/** Each has another meaning where rights are listed. */
const RESERVED: readonly string[] = [KEYLESS_AGENT, ...VISIBILITIES, "none"];

export const agentName = label
  .regex(/^[^\p{C},]+$/u, "must hold no comma or control character")
  .refine((name) => !RESERVED.includes(name.toLowerCase()), `must be none of the reserved ${RESERVED.join(", ")}`);

/** Of a user or a team. */
export const accountName = z
  .string()
  .overwrite(userName)
  .pipe(label.regex(/^[^\p{C}:]+$/u, "must hold no colon or control character"));
