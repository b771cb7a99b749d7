import * as z from "zod";

const hook = z.looseObject({
  type: z.literal("command"),
  command: z.string(),
  args: z.array(z.string()).optional(),
  shell: z.string().optional(),
  /** In seconds. */
  timeout: z.coerce.number().positive().optional(),
});
export type Hook = z.output<typeof hook>;

/** By event, as in Claude Code's settings. */
export const hooks = z.record(z.string(), z.array(z.object({ matcher: z.string().optional(), hooks: z.array(hook) })));

/** By name, as in Claude Code's .mcp.json. */
export const servers = z.record(
  z.string().regex(/^[\w-]+$/),
  z.object({
    command: z.string(),
    args: z.array(z.string()).default([]),
    env: z.record(z.string(), z.string()).default({}),
  }),
);

/** How an agent is joined to a memory. It is all that differs between the two arms. */
export interface Wiring {
  readonly hooks: z.output<typeof hooks>;
  readonly mcpServers: z.output<typeof servers>;
  /** Tools that the model is not offered, as `mcp__SERVER__TOOL`. */
  readonly withheld: readonly string[];
}

export const NO_MEMORY: Wiring = { hooks: {}, mcpServers: {}, withheld: [] };
