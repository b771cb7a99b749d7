// The entry point of the model-labelled coding sets. README.md tells how they were made.
export { codingEpisodes } from "./episodes.ts";
export { codingNotes } from "./notes.ts";
export { type CodingPrompt, codingPrompts } from "./prompts.ts";
export { type CodingQuestion, codingQuestions } from "./questions.ts";
export { ASKED_AT, type CodingRecord, type Split } from "./record.ts";
export { type RulesAmongRecaps, rulesAmongRecaps } from "./rules-among-recaps.ts";
