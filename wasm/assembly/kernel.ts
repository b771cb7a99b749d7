// A row is a header, then its vector as int8, padded with zeros to a multiple of 32. ../scanner.ts writes them.
const ACCESSED_AT = 0;
const SCALE = 8;
const PEAK = 12;
const RATE = 16;
const HEADER: usize = 32;

const DAYS_PER_MS: f64 = 1.0 / 86_400_000.0;

/** The first byte that the kernel's own constants leave free. */
export function heapBase(): usize {
  return __heap_base;
}

/** The query is int16, so that only the stored side loses precision. The branch is taken when compiling. */
function dot(row: usize, query: usize, width: usize): i32 {
  if (ASC_FEATURE_SIMD) return wideDot(row, query, width);
  let sum = 0;
  for (let at: usize = 0; at < width; at++) sum += <i32>load<i8>(row + at) * <i32>load<i16>(query + (at << 1));
  return sum;
}

/** Two sums keep the multiplier busy. */
function wideDot(row: usize, query: usize, width: usize): i32 {
  let even = i32x4.splat(0);
  let odd = i32x4.splat(0);
  for (const end = row + width; row < end; row += 32, query += 64) {
    even = i32x4.add(even, i32x4.dot_i16x8_s(v128.load8x8_s(row), v128.load(query)));
    odd = i32x4.add(odd, i32x4.dot_i16x8_s(v128.load8x8_s(row, 8), v128.load(query, 16)));
    even = i32x4.add(even, i32x4.dot_i16x8_s(v128.load8x8_s(row, 16), v128.load(query, 32)));
    odd = i32x4.add(odd, i32x4.dot_i16x8_s(v128.load8x8_s(row, 24), v128.load(query, 48)));
  }
  const sum = i32x4.add(even, odd);
  return (
    i32x4.extract_lane(sum, 0) + i32x4.extract_lane(sum, 1) + i32x4.extract_lane(sum, 2) + i32x4.extract_lane(sum, 3)
  );
}

function strength(row: usize, now: f64): f32 {
  const days = <f32>max<f64>(0, (now - load<f64>(row, ACCESSED_AT)) * DAYS_PER_MS);
  return min<f32>(1, load<f32>(row, PEAK) * Mathf.exp(-load<f32>(row, RATE) * days));
}

/** Inserts a row into `top`, which is sorted by falling cosine, overwriting the entry at `last`. */
function insert(top: usize, last: usize, cosines: usize, index: usize, cosine: f32): void {
  let at = top + (last << 2);
  for (; at > top && load<f32>(cosines + (load<usize>(at - 4) << 2)) < cosine; at -= 4) {
    store<usize>(at, load<usize>(at - 4));
  }
  store<usize>(at, index);
}

/**
 * For each row whose mask byte is set, writes its cosine and its strength at `now`; other rows get zeros. Writes the
 * best `k` rows to `top`, and the cosines' sum and sum of squares to `totals`. Returns the number of rows scanned.
 */
export function scan(
  rows: usize,
  count: usize,
  width: usize,
  query: usize,
  queryScale: f32,
  mask: usize,
  now: f64,
  k: usize,
  cosines: usize,
  strengths: usize,
  top: usize,
  totals: usize,
): usize {
  let scanned: usize = 0;
  let sum: f64 = 0;
  let squares: f64 = 0;
  let worst: f32 = f32.MAX_VALUE;
  memory.fill(cosines, 0, count << 2);
  memory.fill(strengths, 0, count << 2);
  for (let index: usize = 0, row = rows; index < count; index++, row += HEADER + width) {
    if (!load<u8>(mask + index)) continue;
    const cosine = <f32>dot(row + HEADER, query, width) * load<f32>(row, SCALE) * queryScale;
    store<f32>(cosines + (index << 2), cosine);
    store<f32>(strengths + (index << 2), strength(row, now));
    sum += <f64>cosine;
    squares += <f64>cosine * <f64>cosine;
    if (k > 0 && (scanned < k || cosine > worst)) {
      const last = min<usize>(scanned, k - 1);
      insert(top, last, cosines, index, cosine);
      worst = load<f32>(cosines + (load<usize>(top + (last << 2)) << 2));
    }
    scanned++;
  }
  store<f64>(totals, sum);
  store<f64>(totals, squares, 8);
  return scanned;
}
