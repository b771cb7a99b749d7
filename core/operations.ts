import { accountOperations } from "./accounts/operations.ts";
import { approve, pin, restore } from "./operations/curate.ts";
import { exportRecords } from "./operations/export.ts";
import { forget } from "./operations/forget.ts";
import { importRecords } from "./operations/import.ts";
import { count, list } from "./operations/list.ts";
import { maintain } from "./operations/maintain.ts";
import { joinProjects, linkProject, listProjects, renameProject } from "./operations/projects.ts";
import { recall } from "./operations/recall.ts";
import { remember } from "./operations/remember.ts";
import { show } from "./operations/show.ts";
import { update } from "./operations/update.ts";
import { whyOperations } from "./why/operations.ts";

/** Every operation of the engine, under the name that the ways in call it by. */
export const operations = {
  remember,
  update,
  recall,
  list,
  count,
  show,
  forget,
  restore,
  pin,
  approve,
  maintain,
  import: importRecords,
  export: exportRecords,
  "project.list": listProjects,
  "project.rename": renameProject,
  "project.merge": joinProjects,
  "project.link": linkProject,
  ...whyOperations,
  ...accountOperations,
};

export type Operations = typeof operations;
