/** The `count` masked slots with the highest scores, highest first; of equals, the earlier. */
export function bestSlots(scores: Float32Array, mask: Uint8Array, count: number): number[] {
  const order = (a: number, b: number): number => scores[b] - scores[a] || a - b;
  const best: number[] = [];
  let bar = Number.NEGATIVE_INFINITY;
  for (let slot = 0; slot < mask.length; slot++) {
    if (scores[slot] <= bar || !mask[slot]) continue;
    if (best.push(slot) < 2 * count) continue;
    best.sort(order).length = count;
    bar = scores[best[count - 1]];
  }
  return best.sort(order).slice(0, count);
}
