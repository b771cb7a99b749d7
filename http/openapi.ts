import * as z from "zod";
import { operations } from "../core/operations.ts";
import { VERSION } from "../platform/version.ts";
import { circumstances } from "./key-caller.ts";
import { SERVED, SERVED_NAMES } from "./operation-routes.ts";
import { STATUSES } from "./refusal.ts";
import { hasBody, type Route, YOURMEMORY_ROUTES } from "./yourmemory-routes.ts";

type Described = Omit<Route, "run">;
type Schema = z.core.JSONSchema.BaseSchema;

const failure = z.object({ error: z.object({ code: z.enum(Object.keys(STATUSES)), message: z.string() }) });

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "A write to memories that is sent again with the same value is applied once, by whichever replica.",
  schema: { type: "string" },
};

/** Made from the declarations that check the requests, so the two cannot differ. */
export function openApiDocument(): object {
  const served = SERVED_NAMES.map(
    (name): Described => ({
      method: "post",
      path: `/v1/${name}`,
      summary: SERVED[name],
      input: operations[name].input,
    }),
  );
  const paths = [...Map.groupBy([...served, ...YOURMEMORY_ROUTES], ({ path }) => path.replace(/:(\w+)/, "{$1}"))].map(
    ([path, routes]) => [path, Object.fromEntries(routes.map((route) => [route.method, describe(route)]))],
  );
  return {
    openapi: "3.1.0",
    info: { title: "memory", version: VERSION, description: "Long-term memory for AI agents. MCP is served at /mcp." },
    security: [{ key: [] }],
    paths: {
      ...Object.fromEntries(paths),
      "/health": {
        get: {
          summary: "Whether the store answers",
          security: [],
          responses: { 200: { description: "It does." }, 503: { description: "It does not." } },
        },
      },
      "/metrics": { get: { summary: "Counts and times", responses: { 200: { description: "Prometheus text." } } } },
    },
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer", description: "A person's or an agent's ym_ key." } },
      responses: { failure: { description: "A refusal or a failure.", ...asJson(schemaOf(failure)) } },
    },
  };
}

function describe(route: Described): object {
  const { method, path, summary, input } = route;
  const inPath = ([name]: [string, unknown]): boolean => path.includes(`:${name}`);
  const fields = Object.entries(input.shape);
  const rest = z.object(Object.fromEntries(fields.filter((field) => !inPath(field))));
  return {
    operationId: `${method}${path.replace(/\W+/g, "_")}`,
    summary,
    parameters: [
      ...parameters(z.object(Object.fromEntries(fields.filter(inPath))), "path"),
      ...parameters(hasBody(route) ? circumstances : circumstances.extend(rest.shape), "query"),
      ...(method === "get" ? [] : [IDEMPOTENCY_KEY]),
    ],
    ...(hasBody(route) && { requestBody: asJson(schemaOf(rest)) }),
    responses: {
      200: { description: "The result.", ...asJson({ type: "object" }) },
      default: { $ref: "#/components/responses/failure" },
    },
  };
}

function parameters(fields: z.ZodObject, place: "path" | "query"): object[] {
  return Object.entries(schemaOf(fields).properties ?? {}).map(([name, schema]) => ({
    name,
    in: place,
    required: place === "path",
    schema,
  }));
}

function schemaOf(declared: z.ZodType): Schema {
  const { $schema: _, ...schema } = z.toJSONSchema(declared, { io: "input" });
  return schema;
}

function asJson(schema: Schema): object {
  return { content: { "application/json": { schema } } };
}
