/** The `count` slots with the highest scores among those that pass `keep` and `above`, highest first; of equals, the later. */
export function bestSlots(
  scores: Float32Array,
  count: number,
  keep: (slot: number) => boolean,
  above = -Infinity,
): number[] {
  const order = (a: number, b: number): number => scores[b] - scores[a] || b - a;
  const best: number[] = [];
  let bar = above;
  for (let slot = scores.length - 1; slot >= 0; slot--) {
    if (scores[slot] <= bar || !keep(slot)) continue;
    if (best.push(slot) < 2 * count) continue;
    best.sort(order).length = count;
    bar = scores[best[count - 1]];
  }
  return best.sort(order).slice(0, count);
}
