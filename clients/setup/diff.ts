/** The lines that go and those that come, marked "-" and "+". Unchanged lines are left out: they may hold tokens. */
export function changedLines(before: string, after: string): string[] {
  const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim() !== "");
  const same = (a?: string, b?: string): boolean => a?.replace(/,$/, "") === b?.replace(/,$/, "");
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const changes: string[] = [];
  let [i, j] = [0, 0];
  while (i < old.length || j < fresh.length) {
    const [gone, come] = distanceToAgreement(i, j);
    changes.push(...old.slice(i, i + gone).map((line) => `- ${line}`));
    changes.push(...fresh.slice(j, j + come).map((line) => `+ ${line}`));
    i += gone + 1;
    j += come + 1;
  }
  return changes;

  function distanceToAgreement(from: number, to: number): [number, number] {
    for (let distance = 0; ; distance++) {
      for (let gone = 0; gone <= distance; gone++) {
        if (same(old[from + gone], fresh[to + distance - gone])) return [gone, distance - gone];
      }
    }
  }
}
