/** Every agent client that we know. A new one is its folder and a line here. */
export { aider } from "./aider/adapter.ts";
export { claudeCode } from "./claude-code/adapter.ts";
export { claudeDesktop } from "./claude-desktop/adapter.ts";
export { cline } from "./cline/adapter.ts";
export { codex } from "./codex/adapter.ts";
export { continueDev } from "./continue/adapter.ts";
export { copilot } from "./copilot/adapter.ts";
export { cursor } from "./cursor/adapter.ts";
export { geminiCli } from "./gemini-cli/adapter.ts";
export { git } from "./git/adapter.ts";
export { openCode } from "./opencode/adapter.ts";
export { specStory } from "./specstory/adapter.ts";
export { vsCode } from "./vscode/adapter.ts";
export { windsurf } from "./windsurf/adapter.ts";
export { zed } from "./zed/adapter.ts";
