import { join } from "node:path";
import { filesUnder } from "../support/system.ts";

/** Follows the manual's steps with the `age` program. Gives a function that reads all that the folder's files say. */
export async function openWithAge(folder: string, passphrase: string): Promise<() => string> {
  const key = join(folder, "..", "key.txt");
  let isTyped = false;
  const opening = Bun.spawn(["sh", "-c", 'age -d -o "$1" "$2"/key-*.age', "-", key, folder], {
    terminal: {
      data(terminal) {
        if (!isTyped) terminal.write(`${passphrase}\r`);
        isTyped = true;
      },
    },
  });
  const code = await opening.exited;
  opening.terminal?.close();
  if (code !== 0) throw new Error("age did not open the key");
  const open = (file: string): string => {
    const { success, stdout } = Bun.spawnSync(["sh", "-c", 'age -d -i "$1" "$2" | gunzip', "-", key, file]);
    if (!success) throw new Error(`age did not open ${file}`);
    return stdout.toString();
  };
  return () =>
    filesUnder(folder)
      .filter((path) => /\/device-\w+\/[^/]+\.age$/.test(path))
      .map(open)
      .join("");
}
