/** The one table that weighs a value's name, its place and its shape. */

import { isExpression } from "./expression.ts";
import type { Finding } from "./finding.ts";
import type { Role } from "./names.ts";
import { SHAPE, type Shape, shapeOf } from "./shape.ts";
import { endOf, type Value } from "./value.ts";

/**
 * - `literal`: nothing but a value can stand there (`PASSWORD=…`, `password: "…"`, `mysql -p…`).
 * - `linked`: it belongs to the name, but may be a variable or a remark (`password = …`, "the password is …").
 * - `near`: it only shares a sentence with the name.
 */
export type Place = "literal" | "linked" | "near";

/** The least shape that makes a secret. The surer the name and the place are, the less the shape has to show. */
const LEAST_SHAPE: Readonly<Record<Exclude<Role, "pin">, Record<Place, Shape>>> = {
  password: { literal: SHAPE.words, linked: SHAPE.chosen, near: SHAPE.hardened },
  secret: { literal: SHAPE.words, linked: SHAPE.chosen, near: SHAPE.generated },
  token: { literal: SHAPE.chosen, linked: SHAPE.chosen, near: SHAPE.generated },
  hint: { literal: SHAPE.generated, linked: SHAPE.generated, near: SHAPE.generated },
};

/** `482913`, `abcd1234` and `green-tea-42` are passwords when they are called that, and ids or names anywhere else. */
const PASSWORD_IF_NAMED = /^(?=.*\d)[\da-f]{6,12}$|^(?:[a-z]{3,}-){2,}(?:[a-z]{3,}\d+|\d+)$/i;

function isSecret(value: string, role: Role, place: Place): boolean {
  if (role === "pin") return /^\d{4,12}$/.test(value) && place !== "near";
  if (role === "password" && place === "linked" && PASSWORD_IF_NAMED.test(value)) return true;
  // Programs make these, mostly of characters that pass through a URL or a header. Others show a pattern or code.
  if (role === "hint" && /[^\w+/=.~%:|-]/.test(value)) return false;
  if (role === "token" && /\\\w.*\\|\(\?|\[\^|^\W*\(.*%s/.test(value)) return false;
  const shape = shapeOf(value);
  if (shape < LEAST_SHAPE[role][place]) return false;
  // Near a name, hexadecimal is far more often a commit than a key, and brackets are code.
  return place !== "near" || (shape !== SHAPE.id && /^[\w!@#$%^&*+?~./-]+={0,2}$/.test(value));
}

/** The value as a finding, if it is a secret. */
export function judge(text: string, value: Value, role: Role, place: Place, kind = "credential"): Finding | undefined {
  if (!isSecret(value.text, role, place) || isExpression(value, text)) return undefined;
  return { start: value.start, end: endOf(value, text), kind };
}
