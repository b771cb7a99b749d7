export const TURNS = [
  {
    prompt: "Raise the cart limit to twenty items",
    commands: [
      ["python manage.py check", "bash: python: command not found", 127],
      ["python3 manage.py check", "No issues", 0],
    ],
    edited: "src/cart.py",
    reply: "The cart limit is now twenty.",
  },
  {
    prompt: "Round the Swiss tax half to even",
    commands: [],
    edited: "src/tax.py",
    reply: "Tax is rounded now. Wholesale invoices still need a test.",
  },
];

export const SAID = TURNS.flatMap(({ prompt, reply }) => [prompt, reply]);

/** A session for bench/clients/histories.ts to write, in a project and a home folder of its own. */
export function madeSession(shared, at = Date.now() - 3_600_000) {
  const id = crypto.randomUUID();
  return { id, home: shared.folder(id), cwd: shared.folder(`${id}/shop-${id.slice(0, 8)}`), at, turns: TURNS };
}
