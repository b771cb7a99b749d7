const INVISIBLE = /(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** A text for a person to approve: every character that would not show is spelt out, and later lines are indented. */
export function revealed(text: string, indent = ""): string {
  return text
    .replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
    .replaceAll("\n", `\n${indent}`);
}
