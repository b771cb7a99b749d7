import { extname } from "node:path";
import { Hono, type MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { ASSET_FILES } from "../../platform/asset-files.ts";
import { type AssetName, readAsset } from "../../platform/assets.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const [SELF, NONE] = [["'self'"], ["'none'"]];

/** The page may load and call only this server. Trusted Types, with no policy allowed, bar parsing any text as HTML. */
export const confinePage: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
});

/** One route for each of the executable's web assets. They hold nothing of anybody's, so they need no session. */
export function pageRoutes(): Hono {
  const routes = new Hono();
  for (const name of Object.keys(ASSET_FILES) as AssetName[]) {
    if (!name.startsWith("web/")) continue;
    const headers = { "Content-Type": `${TYPES[extname(name)]}; charset=utf-8` };
    routes.get(name.replace(/^web|index\.html$/g, ""), () => new Response(readAsset(name), { headers }));
  }
  return routes;
}
