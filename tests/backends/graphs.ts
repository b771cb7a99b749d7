import neo4j from "neo4j-driver";
import { openGraphs } from "../../daemon/backends.ts";
import { until } from "../support/home.ts";
import { NEO4J } from "../support/services.ts";

/** The graphs of a store: in Neo4j when there is a `uri`, else in graphology. */
export async function graphsOf({ settings, store }, { uri, password = NEO4J?.password, epoch = crypto.randomUUID() }) {
  const chosen = { ...settings, neo4j_uri: uri, neo4j_password: password };
  const graphs = await openGraphs(chosen, { store, epoch, notices: { log() {} } });
  return Object.assign(graphs, { [Symbol.asyncDispose]: () => graphs.close() });
}

/** The first answer. A graph may decline while its server is slow or catching up, but it may never answer wrongly. */
export function neighboursOf(graph, ids, limit = 10) {
  return until(() => graph.neighbours(ids, limit).catch(() => undefined));
}

export async function linkedTo(graph, id) {
  return (await neighboursOf(graph, [id])).get(id).map((neighbour) => neighbour.id);
}

export async function runCypher(cypher, parameters = {}) {
  await using driver = neo4j.driver(NEO4J.uri, neo4j.auth.basic("neo4j", NEO4J.password), {
    disableLosslessIntegers: true,
    telemetryDisabled: true,
  });
  return (await driver.executeQuery(cypher, parameters)).records.map((record) => record.toObject());
}
