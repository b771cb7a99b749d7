import { SCRIPT_MARK } from "../hooks/common-dialect.ts";
import type { Launch } from "./launch.ts";
import type { Part } from "./part.ts";

/** A hook that is a whole file of ours. One of the same name that is not ours is never touched. */
export function scriptPart(file: string, script: (launch: Launch) => string): Part {
  return {
    kind: "hooks",
    file,
    isProgram: true,
    add(text, launch) {
      if (text.trim() !== "" && !text.includes(SCRIPT_MARK))
        throw new Error("it is another hook, and the client runs only one of that name");
      return script(launch);
    },
    remove: (text) => (text.includes(SCRIPT_MARK) ? "" : text),
  };
}
