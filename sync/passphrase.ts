/** Starting or joining a folder. A passphrase takes seconds to try, so the command does this and the daemon never sees it. */
import { Decrypter, Encrypter, generateX25519Identity } from "age-encryption";
import { MemoryError } from "../core/errors.ts";
import { randomName, type SyncFolder } from "./folder.ts";
import { type SyncKey, syncKey } from "./membership.ts";

/** Puts a key into the folder. A machine that had one for this folder puts that back, so that the others carry on. */
export async function startFolder(folder: SyncFolder, passphrase: string, known?: SyncKey): Promise<SyncKey> {
  const key = known ?? { file: `${randomName("key")}.age`, identity: await generateX25519Identity() };
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase.normalize("NFC"));
  await folder.write(key.file, await encrypter.encrypt(`${key.identity}\n`));
  return key;
}

/** Those of the folder's keys that the passphrase opens: at least one. */
export async function openKeys(folder: SyncFolder, files: readonly string[], passphrase: string): Promise<SyncKey[]> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase.normalize("NFC"));
  const keys: SyncKey[] = [];
  let isWrong = false;
  for (const file of files) {
    const bytes = await folder.read(file);
    if ("cause" in bytes) continue;
    try {
      keys.push(syncKey.parse({ file, identity: (await decrypter.decrypt(bytes, "text")).trim() }));
    } catch (error) {
      isWrong ||= /no identity matched/.test(String(error));
    }
  }
  if (keys.length > 0) return keys;
  const cause = isWrong
    ? "the passphrase is wrong. Give the one that the folder was started with"
    : `its key, ${files[0]}, is cut off or not downloaded yet. Wait for the carrier. If it is damaged, delete it, and run \`memory sync init\` on a machine that has joined`;
  throw new MemoryError(isWrong ? "unauthorized" : "storage", `Cannot join ${folder.path}: ${cause}.`);
}
