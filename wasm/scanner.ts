import type { Decay, Scan, Scanner } from "../core/search/scanner.ts";
import { readAsset } from "../platform/assets.ts";

/** Byte offsets within a row, as assembly/kernel.ts reads them. */
const ROW = { accessedAt: 0, scale: 8, peak: 12, rate: 16, vector: 32 } as const;
const PAGE = 65_536;

interface Kernel {
  heapBase(): number;
  scan(
    rows: number,
    count: number,
    width: number,
    query: number,
    queryScale: number,
    mask: number,
    now: number,
    k: number,
    cosines: number,
    strengths: number,
    top: number,
    totals: number,
  ): number;
}

let compiled: WebAssembly.Module | undefined;

/** Bun runs WASM SIMD only on x86 CPUs with AVX. The scalar build gives the same results, more slowly. */
function compileKernel(): WebAssembly.Module {
  const simd = readAsset("kernel.wasm");
  return new WebAssembly.Module(WebAssembly.validate(simd) ? simd : readAsset("kernel-scalar.wasm"));
}

export function createScanner(width: number, kernel?: WebAssembly.Module): Scanner {
  compiled ??= compileKernel();
  return new KernelScanner(kernel ?? compiled, width);
}

/** Rows lie at the start of the kernel's memory and a scan's inputs and outputs after them, so growing moves nothing. */
class KernelScanner implements Scanner {
  readonly width: number;
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #kernel: Kernel;
  readonly #paddedWidth: number;
  readonly #stride: number;
  readonly #base: number;
  #view = new DataView(this.#memory.buffer);
  #bytes = new Int8Array(this.#memory.buffer);
  #rows = 0;

  constructor(module: WebAssembly.Module, width: number) {
    this.#kernel = new WebAssembly.Instance(module, { env: { memory: this.#memory } }).exports as unknown as Kernel;
    this.width = width;
    this.#paddedWidth = align(width);
    this.#stride = ROW.vector + this.#paddedWidth;
    this.#base = align(this.#kernel.heapBase());
  }

  get rows(): number {
    return this.#rows;
  }

  write(row: number, vector: Float32Array): void {
    this.#checkWidth(vector);
    const at = this.#address(row);
    if (row === this.#rows) {
      this.#reserve(at + this.#stride);
      this.#bytes.fill(0, at, at + this.#stride);
      this.#rows++;
    }
    this.#view.setFloat32(at + ROW.scale, quantise(vector, 127, this.#bytes, at + ROW.vector), true);
  }

  setDecay(row: number, { peak, rate, accessedAt }: Decay): void {
    const at = this.#address(row);
    this.#view.setFloat64(at + ROW.accessedAt, accessedAt, true);
    this.#view.setFloat32(at + ROW.peak, peak, true);
    this.#view.setFloat32(at + ROW.rate, rate, true);
  }

  read(row: number): Float32Array {
    return this.mean([row]);
  }

  mean(rows: readonly number[]): Float32Array {
    const mean = new Float32Array(this.width);
    const bytes = this.#bytes;
    for (const row of rows) {
      const at = this.#address(row);
      const scale = this.#view.getFloat32(at + ROW.scale, true) / rows.length;
      for (let i = 0, from = at + ROW.vector; i < mean.length; i++) mean[i] += bytes[from + i] * scale;
    }
    return mean;
  }

  scan(query: Float32Array, mask: Uint8Array, now: number, k: number): Scan {
    this.#checkWidth(query);
    const rows = this.#rows;
    const best = Math.min(k, rows);
    const totals = this.#address(rows);
    const queryAt = totals + 32;
    const cosines = queryAt + 2 * this.#paddedWidth;
    const strengths = cosines + 4 * rows;
    const top = strengths + 4 * rows;
    const maskAt = top + 4 * best;
    this.#reserve(maskAt + rows);

    const { buffer } = this.#memory;
    new Uint8Array(buffer, maskAt, rows).set(mask);
    // A wide vector gets a coarser query, so that the dot product always fits in 32 bits.
    const limit = Math.min(0x7fff, Math.floor(0x7fffffff / (127 * this.width)));
    const scale = quantise(query, limit, new Int16Array(buffer, queryAt, this.#paddedWidth).fill(0), 0);
    const count = this.#kernel.scan(
      this.#base,
      rows,
      this.#paddedWidth,
      queryAt,
      scale,
      maskAt,
      now,
      best,
      cosines,
      strengths,
      top,
      totals,
    );
    return {
      cosines: new Float32Array(buffer, cosines, rows),
      strengths: new Float32Array(buffer, strengths, rows),
      top: new Int32Array(buffer, top, Math.min(best, count)),
      count,
      sum: this.#view.getFloat64(totals, true),
      squares: this.#view.getFloat64(totals + 8, true),
    };
  }

  save(): Uint8Array {
    return new Uint8Array(this.#memory.buffer, this.#base, this.#rows * this.#stride);
  }

  load(bytes: Uint8Array): void {
    if (bytes.length % this.#stride !== 0) throw new RangeError(`The saved matrix is not ${this.width} wide.`);
    this.#reserve(this.#base + bytes.length);
    new Uint8Array(this.#memory.buffer).set(bytes, this.#base);
    this.#rows = bytes.length / this.#stride;
  }

  #address(row: number): number {
    return this.#base + row * this.#stride;
  }

  #checkWidth({ length }: Float32Array): void {
    if (length !== this.width) throw new RangeError(`A vector is ${length} wide, but the index is ${this.width} wide.`);
  }

  /** Grows by a quarter at least, as each growth detaches every view. Untouched pages cost nothing. */
  #reserve(end: number): void {
    const size = this.#bytes.length;
    if (end <= size) return;
    this.#memory.grow(Math.ceil(Math.max(end - size, size / 4) / PAGE));
    this.#view = new DataView(this.#memory.buffer);
    this.#bytes = new Int8Array(this.#memory.buffer);
  }
}

function align(bytes: number): number {
  return Math.ceil(bytes / 32) * 32;
}

/** Writes the vector as whole numbers within ±`limit`, and returns the factor that restores it. */
function quantise(vector: Float32Array, limit: number, target: Int8Array | Int16Array, offset: number): number {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i]));
  const factor = largest > 0 ? limit / largest : 0;
  for (let i = 0; i < vector.length; i++) target[offset + i] = Math.floor(vector[i] * factor + 0.5);
  return largest / limit;
}
