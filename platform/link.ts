import type { Socket } from "bun";

/** A client's end of a local socket. */
export interface Link {
  /** Does nothing once the link has closed. */
  write(text: string): void;
  /** Whether the link keeps this process alive. */
  hold(held: boolean): void;
  close(): void;
}

export interface LinkEvents {
  data(bytes: Uint8Array): void;
  /** Only for a link that was open. */
  close(): void;
}

/** Undefined if nobody listens. Bun's own sockets are ready five milliseconds sooner than node:net, on every command. */
export function openLink(endpoint: string, events: LinkEvents): Promise<Link | undefined> {
  const open = process.versions.bun && process.platform !== "win32" ? openWithBun : openWithNode;
  return open(endpoint, events).catch(() => undefined);
}

async function openWithBun(endpoint: string, events: LinkEvents): Promise<Link> {
  const unsent: Uint8Array[] = [];
  const drain = (socket: Socket): void => {
    while (unsent.length > 0) {
      const written = Math.max(0, socket.write(unsent[0]));
      if (written < unsent[0].length) {
        unsent[0] = unsent[0].subarray(written);
        return;
      }
      unsent.shift();
    }
  };
  const socket = await Bun.connect({
    unix: endpoint,
    socket: {
      drain,
      data: (_, bytes) => events.data(bytes),
      close: () => events.close(),
      error: (failed) => failed.terminate(),
    },
  });
  return {
    write(text) {
      if (unsent.push(Buffer.from(text)) === 1) drain(socket);
    },
    hold: (held) => (held ? socket.ref() : socket.unref()),
    close: () => socket.terminate(),
  };
}

async function openWithNode(endpoint: string, events: LinkEvents): Promise<Link> {
  const socket = process.getBuiltinModule("node:net").connect(endpoint);
  await new Promise((resolve, reject) => socket.once("connect", resolve).on("error", reject));
  socket.on("data", events.data).once("close", events.close);
  return {
    write: (text) => void (socket.writable && socket.write(text)),
    hold: (held) => void (held ? socket.ref() : socket.unref()),
    close: () => void socket.destroy(),
  };
}
