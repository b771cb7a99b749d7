import * as z from "zod";
import { parseTime } from "../iso-time.ts";
import { LIMITS } from "./limits.ts";

/** Text that a database and UTF-8 can hold: no NUL, no lone surrogate, no byte order mark, and plain line ends. */
export function cleanText(text: string): string {
  return text
    .toWellFormed()
    .replaceAll("\0", "\uFFFD")
    .replace(/^\uFEFF/, "")
    .replace(/(?<!\r)\r+\n/g, "\n")
    .trim();
}

function boundedText(maxBytes: number, limit: string): z.ZodType<string, string> {
  return z
    .string()
    .refine((text) => Buffer.byteLength(text) <= maxBytes, {
      error: `is over the limit of ${limit}; send less at a time`,
      params: { tooLarge: true },
      abort: true,
    })
    .overwrite(cleanText)
    .min(1, "is empty; give some text");
}

export const content = boundedText(LIMITS.contentBytes, "1 MB");
export const query = boundedText(LIMITS.queryBytes, "32 kB");
export const label = z.string().overwrite(cleanText).min(1, "is empty").max(LIMITS.nameLength);
export const paths = z.array(z.string().overwrite(cleanText).min(1, "is empty").max(4096)).max(LIMITS.paths);

const UNIT = "must be a number from 0 to 1, such as 0.8";
export const unit = z.number(UNIT).min(0, UNIT).max(1, UNIT);

const ID = "must be a memory's id, a whole number such as 12";
export const id = z.int(ID).min(0, ID);

const TIME = "must be an ISO 8601 time, such as 2026-05-08T13:56:00Z";
export const time = z.string(TIME).transform(parseTime).pipe(z.number(TIME));
export { parseTime };

/** Which part of a listing is wanted. Without a limit, all of it. */
export const paging = {
  limit: z.int("must be a whole number").min(0).optional(),
  offset: z.int("must be a whole number").min(0).default(0),
};
