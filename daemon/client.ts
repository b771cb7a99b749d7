/** The thin client, typed by this daemon's operations. It loads none of their code. */
import { type CallOf, RpcClient } from "../rpc/client.ts";
import type { DaemonOperations } from "./operations.ts";

export type OperationName = keyof DaemonOperations;
export type Call = CallOf<DaemonOperations>;

export class DaemonClient extends RpcClient<DaemonOperations> {}
