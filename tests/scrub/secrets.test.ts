import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { scrubSecrets } from "../../core/scrub/secrets.ts";
import FORMS from "../fixtures/secret-forms.json";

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
  // Only secretlint knows these.
  ["vercel-token", `vcp_${noise(24)}`],
  ["linear-token", `lin_api_${noise(40)}`],
  ["shopify-token", `shpat_${noise(32)}`],
  ["databricks-token", `dapi${"0a1b2c3d".repeat(4)}`],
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

const mask = (text) => text.replace(/\[redacted [\w-]+\]/g, "%s");
const fill = (form, secret) => form.split("%s").join(secret);

test.each(FORMS.secret.map((form) => (Array.isArray(form) ? form : [form, noise(20)])))(
  "the secret in %j goes and the rest stays",
  (form, secret) => {
    const { text } = scrubSecrets(fill(form, secret));
    expect(mask(text)).toBe(form);
    expect(scrubSecrets(text)).toEqual({ text, found: [] });
  },
);

test.each(FORMS.harmless)("%j is left alone", (text) => {
  expect(scrubSecrets(text)).toEqual({ text, found: [] });
});

test.each([
  ["letters and digits", /^[A-Za-z0-9]{16}$/],
  ["hexadecimal", /^[a-f0-9]{32}$/],
  ["base64", /^[A-Za-z0-9+/]{22}==$/],
  ["punctuation", /^[!-~]{16}$/],
])("no random password of %s is kept in a setting, but for a mark at its edge", (_, pattern) => {
  const passwords = fc.sample(fc.noBias(fc.stringMatching(pattern)), { seed: 3, numRuns: 400 });
  const scrubbed = passwords.map((password) => mask(scrubSecrets(`DB_PASSWORD=${password}`).text));
  expect(scrubbed.filter((text) => !/^DB_PASSWORD=\W?%s\W?$/.test(text))).toEqual([]);
});

describe("a private key", () => {
  const body = `${noise(64)}\n${noise(64)}\n${noise(6)}==`;

  test.each([
    ["whole", `${pem("BEGIN")}\n${body}\n${pem("END")}`],
    ["cut off", `${pem("BEGIN", "OPENSSH PRIVATE KEY")}\n${noise(64)}\n${noise(30)}`],
    ["without its start", `${body}\n${pem("END")}`],
    ["escaped in JSON", `${pem("BEGIN")}\n${body}\n${pem("END")}`.replaceAll("\n", "\\n")],
    ["encrypted", `${pem("BEGIN")}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n${body}\n${pem("END")}`],
    ["in base64", btoa(`${pem("BEGIN")}\n${body}\n${pem("END")}`)],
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

test.each([
  "Pay is <private >91,000</private >a year",
  'Pay is <private reason="hr">91,000</private>a year',
  "Pay is < private\n>91,000</ Private>a year",
  "Pay is <Private>91,000</Private>a year",
  "Pay is <private hr>91,000</private>a year",
  "Pay is <private>91,000, see <Private> in the app</private>a year",
])("the loosely typed block in %j goes", (text) => {
  expect(scrubSecrets(text)).toEqual({ text: "Pay is a year", found: ["private"] });
});

test.each([
  "Wrap admin routes in <Private> and keep /login public.",
  '<Private role="admin">\n  <Settings />\n</Private> guards the page',
  "<Private>{children}</Private> and <private /> and <PrivateRoute>",
  "Run ssh -i <private key> host",
])("%j has no private block", (text) => {
  expect(scrubSecrets(text)).toEqual({ text, found: [] });
});

test("text that uncovers a new block on every pass is dropped whole", () => {
  const nested = Array.from({ length: 20 }).reduce((inner) => `<pri${inner}vate>pay</private>`, "<private></private>");
  const { text } = scrubSecrets(nested);
  expect(text).toBe("[redacted text]");
  expect(scrubSecrets(text).text).toBe(text);
});

test("forms that are spliced together settle, and are not dropped whole", () => {
  const texts = [
    ...FORMS.secret.map((form) => (Array.isArray(form) ? fill(...form) : fill(form, noise(20)))),
    ...FORMS.harmless,
  ];
  const piece = fc.tuple(fc.constantFrom(...texts), fc.nat(20), fc.constantFrom("", " ", "\n", ", ", '"'));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const { text, found } = scrubSecrets(pieces.map(([form, from, glue]) => form.slice(from) + glue).join(""));
      expect(found).not.toContain("text");
      expect(scrubSecrets(text)).toEqual({ text, found: [] });
    }),
    { seed: 4, numRuns: 1000 },
  );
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

// A pattern that backtracks would take many minutes on these, and so fail by never ending.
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
  "<Private>",
  "xoxb-1-",
  "(pw) VALUES (aa()aa()",
  "login(a,'",
  "-u a ",
  "pw|\n",
  "密码",
  `${noise(16)} `,
])(
  "256 KB of %j is scrubbed to the end",
  (unit) => {
    const { text } = scrubSecrets(`${unit.repeat(2 ** 18 / unit.length)}\n${TOKENS[0][1]}`);
    expect(text).not.toContain(TOKENS[0][1]);
  },
  60_000,
);

test("so is a long repeat of any pieces of syntax", () => {
  const pieces = fc.constantFrom(..."pw key -p : = ( ) [ < > / \\ @ , | . - _ ` ' \" a A 1".split(" "), " ", "\n");
  fc.assert(
    fc.property(fc.array(pieces, { minLength: 1, maxLength: 5 }), (parts) => {
      const unit = parts.join("");
      const { text } = scrubSecrets(`password=${unit.repeat(2 ** 15 / unit.length)}\n${TOKENS[0][1]}`);
      expect(text).not.toContain(TOKENS[0][1]);
    }),
    { seed: 5, numRuns: 40 },
  );
}, 60_000);
