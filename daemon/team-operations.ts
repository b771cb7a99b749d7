import { approve, forget, list, pin, restore, show, update } from "./team/by-id.ts";
import { connect, disconnect, listConnections } from "./team/connect.ts";
import { recallWithTeam } from "./team/recall.ts";
import { rememberForTeam, share } from "./team/store.ts";

/** Those named like an operation of the engine take its place, and run it wherever no team is involved. */
export const teamOperations = {
  recall: recallWithTeam,
  remember: rememberForTeam,
  list,
  show,
  update,
  forget,
  restore,
  pin,
  approve,
  share,
  "connection.add": connect,
  "connection.list": listConnections,
  "connection.remove": disconnect,
};
