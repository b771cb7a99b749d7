import { codeOf } from "../../core/errors.ts";
import { CATEGORIES, KINDS } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import type { Written } from "../../core/operations/remember.ts";
import { call } from "../api.ts";
import { fill, h } from "../dom.ts";
import { openForm } from "../parts/dialog.ts";
import { type Choice, checkbox, choicesOf, field, oneOf, select } from "../parts/fields.ts";
import { warning } from "../parts/notice.ts";
import { toast } from "../parts/toast.ts";
import { currentRoute, hrefOf } from "../route.ts";
import { announceChange } from "../view.ts";

export async function addMemory(): Promise<void> {
  const { projects } = await call("project.list", {});
  const places: Choice[] = [["", "Global"], ...projects.map(({ name }): Choice => [name, name])];
  openForm({
    title: "Add a memory",
    verb: "Remember",
    fields: [
      textField(""),
      h(
        "div",
        { class: "columns" },
        field("Project", select({ name: "project" }, places, currentRoute().project)),
        field("Kind", select({ name: "kind" }, choicesOf(["note", "rule"]))),
        field("Category", select({ name: "category" }, [["", "Guess from the text"], ...choicesOf(CATEGORIES)])),
        importanceField(0.5),
      ),
      checkbox("Pin it, so that it never fades", { name: "pinned" }),
    ],
    async submit(data): Promise<void> {
      const project = String(data.get("project")) || undefined;
      const placed = { project, global: !project, kind: oneOf(KINDS, data.get("kind")), pinned: data.has("pinned") };
      const written = await call("remember", { ...wordingOf(data), ...placed });
      location.assign(hrefOf({ project: currentRoute().project && project, id: String(written.id) }));
      report(written);
    },
  });
}

export function editMemory({ id, content, category, importance, approved }: MemoryView): void {
  let seen = content;
  const newer = h("div", { class: "newer" });
  const weight = importanceField(importance);
  let isReweighed = false;
  weight.addEventListener("input", () => {
    isReweighed = true;
  });

  /** Shows the text that the memory has meanwhile been given. Saving over it then takes a tick. */
  async function showNewer(): Promise<never> {
    seen = (await call("show", { id })).content;
    fill(
      newer,
      h("span", { class: "hint" }, "Its text is now:"),
      h("p", { class: "content", dir: "auto" }, seen),
      checkbox("Replace this with my text", { required: true }),
    );
    announceChange();
    throw new Error(`Not saved: #${id} was changed while you were editing it.`);
  }

  openForm({
    title: `Edit #${id}`,
    verb: "Save",
    fields: [
      approved && warning("The approval is of this exact text. A changed rule has to be approved again."),
      textField(content),
      newer,
      h(
        "div",
        { class: "columns" },
        field("Category", select({ name: "category" }, choicesOf(CATEGORIES), category)),
        weight,
      ),
    ],
    async submit(data): Promise<void> {
      const typed = wordingOf(data);
      // What was left alone is not sent, as it may have been changed elsewhere too.
      const written = await call("update", {
        id,
        content: typed.content,
        expected_content: seen,
        importance: isReweighed ? typed.importance : undefined,
        category: typed.category === category ? undefined : typed.category,
      }).catch((error: unknown) => (codeOf(error) === "conflict" ? showNewer() : Promise.reject(error)));
      report(written);
    },
  });
}

function textField(content: string): HTMLElement {
  return field("Text", h("textarea", { name: "content", rows: 5, required: true, dir: "auto" }, content));
}

function importanceField(value: number): HTMLElement {
  const shown = h("span", { class: "hint" }, value.toFixed(2));
  const slider = h("input", { type: "range", name: "importance", min: 0, max: 1, step: 0.01, value });
  slider.addEventListener("input", () => shown.replaceChildren(slider.valueAsNumber.toFixed(2)));
  return field(["Importance ", shown], slider);
}

function wordingOf(data: FormData): Pick<MemoryView, "content" | "importance"> & Partial<Pick<MemoryView, "category">> {
  return {
    content: String(data.get("content")),
    importance: Number(data.get("importance")),
    category: oneOf(CATEGORIES, data.get("category")),
  };
}

function report({ id, action, replaced, conflicts, scrubbed }: Written): void {
  const ids = (memories: MemoryView[]): string => memories.map((memory) => `#${memory.id}`).join(", ");
  const sentences = [
    action === "reinforce" ? `#${id} already says this, and was strengthened.` : `Saved #${id}.`,
    replaced.length > 0 && `It supersedes ${ids(replaced)}.`,
    conflicts.length > 0 && `It may contradict ${ids(conflicts)}.`,
    scrubbed.length > 0 && `Taken out of the text: ${scrubbed.join(", ")}.`,
  ];
  toast(sentences.filter(Boolean).join(" "));
  announceChange();
}
