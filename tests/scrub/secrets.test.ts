import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { scrubSecrets } from "../../core/scrub/secrets.ts";

/** Made-up credentials are put together here, so that no scanner takes this file for a leak. */
const noise = (length) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(4).slice(0, length);
const pem = (edge, label = "RSA PRIVATE KEY") => `-----${edge} ${label}-----`;

const TOKENS = [
  ["memory-key", `ym_${noise(20)}-_${noise(21)}`],
  ["anthropic-key", `sk-ant-api03-${noise(80)}`],
  ["openai-key", `sk-proj-${noise(60)}`],
  ["openai-key", `sk-${noise(48)}`],
  ["github-token", `ghp_${noise(36)}`],
  ["github-token", `github_pat_${noise(22)}_${noise(59)}`],
  ["gitlab-token", `glpat-${noise(20)}`],
  ["aws-key", `AKIA${noise(16).toUpperCase()}`],
  ["google-key", `AIza${noise(35)}`],
  ["slack-token", `xoxb-1234567890-${noise(24)}`],
  ["stripe-key", `sk_live_${noise(24)}`],
  ["npm-token", `npm_${noise(36)}`],
  ["huggingface-token", `hf_${noise(34)}`],
  ["telegram-token", `123456789:AA${noise(33)}`],
  ["jwt", `eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`],
];

describe("a credential with a known shape", () => {
  test.each(TOKENS)("%s is taken out of a sentence", (kind, token) => {
    expect(scrubSecrets(`Deploy with ${token}, then wait.`)).toEqual({
      text: `Deploy with [redacted ${kind}], then wait.`,
      found: [kind],
    });
  });

  test("is gone wherever it stands, and a second pass finds nothing", () => {
    const edge = fc.constantFrom(" ", "\n", '"', "=", ": ", "(", "`", "/", "\\n", "ключ ", "密钥");
    fc.assert(
      fc.property(fc.string(), edge, fc.constantFrom(...TOKENS), fc.string(), (before, left, [, token], after) => {
        const { text } = scrubSecrets(`${before}${left}${token} ${after}`);
        expect(text).not.toContain(token.slice(-12));
        expect(scrubSecrets(text)).toEqual({ text, found: [] });
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test.each([
  ["postgres://app:§@db.internal:5432/shop", "s3cr3t"],
  ["postgres://app:§@db.internal/shop", "p@ss/w#rd"],
  ["redis://:§@cache:6379", "letmein"],
  ["see https://bob:§@example.com, or mail bob@example.com", "hunter"],
  ["DB_PASSWORD=§", "swordfish"],
  ["DB_PASSWORD=§", "$up3r(s3cret"],
  ["export PGPASSWORD='§' && psql", "correct horse"],
  ["AWS_SECRET_ACCESS_KEY = §", `${noise(20)}/${noise(19)}`],
  ["SENTRY_KEY=§", noise(32)],
  ['{"user": "bob", "password": "§", "port": 5432}', "open sesame"],
  ['{\\"apiKey\\":\\"§\\"}', noise(24)],
  ["db:\n  password: §\n  port: 5432", "swordfish"],
  ["password: §", "SwordFish"],
  ["Server=db;Uid=sa;Pwd=§;Database=shop", "Tr0ub4dor"],
  ["https://api.example.com/v1?token=§&page=2", noise(20)],
  ["https://api.example.com/v1?token=§&api_key=§", noise(20)],
  ["user=bob;password=§;secret=§", "hunter2"],
  ["mytool --password § --verbose", "hunter2"],
  ["mytool --api-key=§", noise(20)],
  ["mysql -u root -p§ shop", "toor"],
  ["curl -u admin:§ https://example.com", "letmein"],
  ["CREATE USER app WITH PASSWORD '§';", "letmein"],
  ["<password>§</password>", "letmein"],
  ['curl -H "Authorization: Bearer §"', noise(30)],
  ["Authorization: Basic §", "Ym9iOmh1bnRlcjI="],
  ["X-Api-Key: §", noise(24)],
  ["The password is §.", "hunter2"],
  ["The password is §", "Summer!"],
  ["my wifi password is now §", "Blue$ky!"],
  ["The password for the staging database is §, keep it safe", "Tr0ub4dor&3"],
  ['the passphrase is "§"', "correct horse battery"],
  ["log in as admin with password §", "qwerty123"],
  ["Пароль от базы: §", "Zx9!kq2m"],
  ["пароль — §", "qwerty123"],
  ["мой пароль §", "йцукен123"],
])("the secret in %j goes and the rest stays", (template, secret) => {
  const { text } = scrubSecrets(template.split("§").join(secret));
  expect(text.replace(/\[redacted [a-z-]+\]/g, "§")).toBe(template);
  expect(scrubSecrets(text)).toEqual({ text, found: [] });
});

test.each([
  "Rotate the password monthly",
  "The password is stored in Vault",
  "The password is required.",
  "The password hash is argon2id",
  "The password minimum is 12 characters",
  "Password: ask Dana for it",
  "Пароль нужно менять раз в месяц",
  "Пароль хранится в 1Password",
  "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "The secret was removed in 9fceb02",
  "The token bug is PROJ-1234",
  "Request 123e4567-e89b-12d3-a456-426614174000 failed",
  "password = process.env.DB_PASSWORD",
  'password = os.environ["DB_PASSWORD"]',
  "const token = await getToken();",
  "connect(password=password, token=auth_token)",
  "DB_PASSWORD=$DB_PASSWORD",
  "postgres://app:<password>@db/shop",
  "interface Login { password: string; token: string }",
  "max_tokens=4096 and password_file=/run/secrets/db",
  "cache_key=user:42:profile and PRIMARY_KEY=id",
  "The token expires after 3600s",
  "The API key is in ~/.config/app2/key",
  "Use a Bearer token in the Authorization header",
  "http://localhost:3000/users/@bob and git@github.com:acme/web.git",
  "Install sk-learn for the task-scheduler-with-a-very-long-name",
  "Tests pass: 120/120",
  `Key files start with ${pem("BEGIN")} on the first line`,
  "Wrap it in `<private>` tags",
])("%j is left alone", (text) => {
  expect(scrubSecrets(text)).toEqual({ text, found: [] });
});

describe("a private key", () => {
  const body = `${noise(64)}\n${noise(64)}\n${noise(6)}==`;

  test.each([
    ["whole", `${pem("BEGIN")}\n${body}\n${pem("END")}`],
    ["cut off", `${pem("BEGIN", "OPENSSH PRIVATE KEY")}\n${noise(64)}\n${noise(30)}`],
    ["without its start", `${body}\n${pem("END")}`],
    ["escaped in JSON", `${pem("BEGIN")}\n${body}\n${pem("END")}`.replaceAll("\n", "\\n")],
    ["encrypted", `${pem("BEGIN")}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n${body}\n${pem("END")}`],
    ["armoured", `${pem("BEGIN", "PGP PRIVATE KEY BLOCK")}\n\n${body}\n=aB3d\n${pem("END", "PGP PRIVATE KEY BLOCK")}`],
  ])("goes when %s, and the text around it stays", (_, key) => {
    expect(scrubSecrets(`Here:\n${key}\nIt is for staging.`).text).toBe(
      "Here:\n[redacted private-key]\nIt is for staging.",
    );
  });
});

test("private blocks go, nested or unclosed", () => {
  expect(scrubSecrets("a <private>b <private>c</private> d</private>e <PRIVATE>f")).toEqual({
    text: "a e ",
    found: ["private"],
  });
});

test("scrubbing twice is scrubbing once", () => {
  const pieces = [
    "password",
    "token",
    "=",
    ": ",
    " ",
    " is ",
    '"',
    "'",
    "hunter2",
    "://",
    "u:",
    "@h",
    "\n",
    "&",
    ";",
    "--",
    "<private>",
    "</private>",
    "<pri",
    "vate>",
    "Bearer ",
    TOKENS[4][1],
    pem("BEGIN"),
    noise(20),
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" }), (parts) => {
      const { text } = scrubSecrets(parts.join(""));
      expect(scrubSecrets(text).text).toBe(text);
    }),
    { seed: 2, numRuns: 3000 },
  );
});

// A pattern that backtracks would take hours on these, and so fail by never ending.
test.each([
  "a",
  " ",
  "eyJ",
  "eyJaaaaaaaaa-",
  "://a:",
  "password=",
  "password ",
  'token:"',
  "--",
  "curl ",
  "mysql ",
  "sk-",
  "1",
  "<private>",
  pem("BEGIN"),
  pem("END"),
  "пароль от ",
  "token=$A",
])(
  "a megabyte of %j is scrubbed to the end",
  (unit) => {
    const { text } = scrubSecrets(`${unit.repeat(2 ** 20 / unit.length)}\n${TOKENS[0][1]}`);
    expect(text).not.toContain(TOKENS[0][1]);
  },
  60_000,
);
