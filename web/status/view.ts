import type { Status } from "../../daemon/status.ts";
import type { DeviceStatus, SyncStatus } from "../../sync/status.ts";
import { call } from "../api.ts";
import { type Child, h } from "../dom.ts";
import { countedMemories } from "../format.ts";
import { badge } from "../parts/badges.ts";
import { button } from "../parts/button.ts";
import { prose, warning } from "../parts/notice.ts";
import { dotted, factList, page, timeAgo } from "../parts/page.ts";
import { Panel } from "../parts/panel.ts";
import { toast } from "../parts/toast.ts";
import { announceChange, type View } from "../view.ts";
import { onStatus, refreshStatus } from "./watch.ts";

/** Embedding, sync, and what else goes on in the background. */
export function statusView(): View {
  const panel = new Panel(h("section", { "aria-label": "Status" }));
  const element = page({ title: "Status", purpose: "What goes on in the background." }, panel.element);
  onStatus((status) => element.isConnected && void panel.show(async () => render(status)));
  return { title: "Status", element, update: () => void panel.show(async () => render(await refreshStatus())) };
}

function render(status: Status): Child {
  const cards = [embeddingCard(status), syncCard(status.sync), hooksCard(status), storeCard(status)];
  return h("ul", { class: "cards" }, cards);
}

function card(title: string, state: Child, ...content: Child[]): HTMLElement {
  return h("li", { "aria-label": title }, h("h2", {}, title, state), content);
}

function embeddingCard({ unembedded, states }: Status): HTMLElement {
  if (unembedded === 0)
    return card("Embedding", badge("done", "good"), h("p", {}, "Every memory can be found by meaning."));
  const total = Object.values(states).reduce((sum, count) => sum + count, 0);
  return card(
    "Embedding",
    badge("under way", "accent"),
    h("progress", { max: total, value: Math.max(0, total - unembedded), "aria-label": "Embedded" }),
    h("p", {}, `${countedMemories(unembedded)} to go. Until then, only their words find them.`),
  );
}

function syncCard(sync: SyncStatus | null): HTMLElement {
  if (!sync?.folder) {
    const how = "`memory sync init FOLDER` keeps your machines in step, through a folder that something else carries.";
    return card("Sync", badge("off"), h("p", {}, prose(how)));
  }
  const { folder, syncing, last_sync, devices, excluded, problems } = sync;
  const state = problems.length > 0 ? badge("has a problem", "bad") : badge("on", "good");
  return card(
    "Sync",
    syncing ? badge("syncing", "accent") : state,
    problems.map(warning),
    factList({
      Folder: folder,
      "Last sync": last_sync ? timeAgo(last_sync) : "never",
      Devices: devices.length > 0 && devices.map(deviceLine),
      "Kept out": excluded.join(", "),
    }),
    h("footer", {}, button("Sync now", syncNow)),
  );
}

function deviceLine({ id, name, current, last_seen, holds_purged }: DeviceStatus): HTMLElement {
  const seen = last_seen ? ["last wrote ", timeAgo(last_seen)] : "not read yet";
  const purged = holds_purged && badge("holds purged text until it syncs", "warn");
  return h("p", {}, dotted(name ?? id, current ? "this machine" : seen), purged);
}

async function syncNow(): Promise<void> {
  const { received, sent } = await call("sync.now", {}).finally(announceChange);
  toast(`Received ${countedMemories(received)}, sent ${countedMemories(sent)}.`);
}

function hooksCard({ last_capture, last_injection, capturing }: Status): HTMLElement {
  const last = (event: Status["last_capture"]): Child =>
    event ? dotted(timeAgo(event.at), countedMemories(event.memories)) : "never";
  return card(
    "Hooks",
    capturing && badge("reading a session", "accent"),
    factList({ "Last captured": last(last_capture), "Last told": last(last_injection) }),
    !last_capture && h("p", { class: "hint" }, prose("`memory setup` adds them to your agents.")),
  );
}

function storeCard({ erasing, database, model, last_snapshot, version }: Status): HTMLElement {
  return card(
    "Store",
    erasing && badge("clearing a purge", "warn"),
    erasing && h("p", {}, "What was purged is out of reach. Its bytes are still being cleared from the disk."),
    factList({
      Database: database,
      "Last snapshot": last_snapshot ? timeAgo(last_snapshot) : "never",
      Model: model,
      Version: version,
    }),
  );
}
