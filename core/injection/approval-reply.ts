/** Without the letters and digits that are mistaken for each other. */
export const CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ";
export const CODE_DIGITS = "23456789";
export const CODE_LENGTH = 6;

/** A code starts with a digit, so that no plain sentence ("approve merges") is taken for one. */
const REPLY = new RegExp(`^(?:approve|одобряю)\\s+(\\d[a-z\\d]{${CODE_LENGTH - 1}})[.!]?$`, "i");

/** The code in a message that is nothing but "approve CODE". */
export function codeIn(message: string): string | undefined {
  return REPLY.exec(message.trim())?.[1]?.toUpperCase();
}
