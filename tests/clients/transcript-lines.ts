/** A line as Claude Code writes it. */
export function line(type: string, content: unknown, fields = {}) {
  const envelope = { uuid: crypto.randomUUID(), timestamp: new Date().toISOString(), isSidechain: false };
  return `${JSON.stringify({ type, message: { role: type, content }, ...envelope, ...fields })}\n`;
}

export const said = (text: string) => [{ type: "text", text }];
