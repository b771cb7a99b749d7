import { accountOperations } from "./accounts/operations.ts";
import { listConflicts, settleConflict } from "./changes/conflicts.ts";
import { approve, mute, pin, restore, restoreMany } from "./operations/curate.ts";
import { exportRecords } from "./operations/export.ts";
import { forget } from "./operations/forget.ts";
import { importRecords } from "./operations/import.ts";
import { listLessons } from "./operations/lessons.ts";
import { count, list } from "./operations/list.ts";
import { maintain } from "./operations/maintain.ts";
import { overview } from "./operations/overview.ts";
import { joinProjects, linkProject, listProjects, renameProject } from "./operations/projects.ts";
import { recall } from "./operations/recall.ts";
import { remember } from "./operations/remember.ts";
import { show } from "./operations/show.ts";
import { update } from "./operations/update.ts";
import { forgetSession } from "./sessions/forget-session.ts";
import { listSessions } from "./sessions/list-sessions.ts";
import { showSession } from "./sessions/show-session.ts";
import { whyOperations } from "./why/operations.ts";

/** Every operation of the engine, under the name that the ways in call it by. */
export const operations = {
  remember,
  update,
  recall,
  list,
  count,
  overview,
  show,
  forget,
  restore,
  "restore.many": restoreMany,
  pin,
  mute,
  approve,
  maintain,
  import: importRecords,
  export: exportRecords,
  "conflict.list": listConflicts,
  "conflict.settle": settleConflict,
  "project.list": listProjects,
  "project.rename": renameProject,
  "project.merge": joinProjects,
  "project.link": linkProject,
  "lesson.list": listLessons,
  "session.list": listSessions,
  "session.show": showSession,
  "session.forget": forgetSession,
  ...whyOperations,
  ...accountOperations,
};

export type Operations = typeof operations;
