import { MemoryError } from "../../core/errors.ts";

/** The server and database of a URL, for people: no user, password or parameters. Refuses what is no such URL. */
export function addressOf(url: string): string {
  // A URL for a Unix socket may name a user and no host, which only PostgreSQL's clients allow.
  const parsed = URL.parse(url) ?? URL.parse(url.replace("@/", "@localhost/"));
  // An @ further on means that a password was cut at an unescaped character, and part of it would be shown.
  if (!parsed || !/^postgres(ql)?:\/\//.test(url) || /@/.test(parsed.pathname + parsed.hash) || isCutAtQuery(parsed)) {
    throw new MemoryError(
      "refused",
      "Cannot use MEMORY_DATABASE_URL: it must look like postgres://user:password@host:5432/database. " +
        "Percent-encode any / ? # or @ in the password.",
    );
  }
  return `${parsed.searchParams.get("host") ?? (parsed.host || "localhost")}${parsed.pathname}`;
}

function isCutAtQuery({ pathname, search }: URL): boolean {
  return pathname === "" && search.includes("@");
}
