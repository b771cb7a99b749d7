import type { Context, Operation } from "../../core/operation.ts";
import type { ProjectChoice } from "../../core/projects/catalog.ts";
import { withRepositoryNotes } from "./follow.ts";

/** Wraps an operation, so that it sees the notes of the caller's checkout, and of one that its input names by its folder. */
export function inCheckout<In extends Context>(
  name: string,
  declared: Operation<Operation["input"], unknown, In>,
): Operation<Operation["input"], unknown, In> {
  return {
    ...declared,
    async run(context, input) {
      const { project, purge } = input as { project?: ProjectChoice; purge?: boolean };
      // These are about all that is stored, other branches' notes included.
      if (name === "export" || name === "maintain" || purge) return declared.run(context, input);
      const here = context.caller.project;
      // A text that is imported is kept, though a file in the repository says the same.
      const checkouts =
        name === "import" ? [] : [here, here?.parent, typeof project === "object" ? project : undefined];
      return declared.run(await withRepositoryNotes(context, checkouts), input);
    },
  };
}
