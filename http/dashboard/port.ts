import { sha256 } from "../../core/hashes.ts";
import { type Handler, type Listening, listen } from "../listen.ts";

/** Above the ports that development servers like, and below those that a system hands out by itself. */
const RANGE = { first: 21_000, size: 6000 };
const TRIED = 10;

/** The same for one home and user at every start, so that a bookmark works. The later ones are for when it is taken. */
export function usualPorts(home: string, user: string): number[] {
  const first = RANGE.first + (Number.parseInt(sha256(`${home}\0${user}`).slice(0, 8), 16) % RANGE.size);
  return [...Array.from({ length: TRIED }, (_, at) => first + at), 0];
}

export async function listenOnFirstFree(handle: Handler, [port, ...others]: readonly number[]): Promise<Listening> {
  return listen(handle, { host: "127.0.0.1", port }).catch((error: unknown) =>
    others.length > 0 ? listenOnFirstFree(handle, others) : Promise.reject(error),
  );
}
