/** Credentials that their own shape gives away. Every pattern starts with a literal, and none has nested repeats. */
const FORMATS: Readonly<Record<string, RegExp>> = {
  "memory-key": /ym_[\w-]{32,}/,
  "anthropic-key": /sk-ant-[\w-]{16,}/,
  "openai-key": /sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)/,
  "github-token": /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}/,
  "gitlab-token": /gl(?:pat|ptt|dt|rt|cbt|oas)-[\w-]{16,}(?:\.[a-z0-9]{2}\.[a-z0-9]{9})?/,
  "aws-key": /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  "google-key": /AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/,
  "slack-token": /x(?:ox[abeprs]|app)-\d[A-Za-z0-9-]{10,}/,
  webhook:
    /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20,}|discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{20,}/,
  "stripe-key": /[sr]k_(?:live|test)_[A-Za-z0-9]{12,}|whsec_[A-Za-z0-9+/]{20,}/,
  "npm-token": /npm_[A-Za-z0-9]{30,}/,
  "pypi-token": /pypi-AgE[\w-]{30,}/,
  "huggingface-token": /hf_[A-Za-z0-9]{30,}/,
  "sendgrid-key": /SG\.[\w-]{16,32}\.[\w-]{30,}/,
  "telegram-token": /(?:bot)?\d{8,10}:AA[\w-]{30,}/,
  "digitalocean-token": /do[opr]_v1_[a-f0-9]{40,}/,
  "shopify-token": /shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}/,
  "docker-token": /dckr_(?:pat|oat)_[\w-]{20,}/,
  "vault-token": /hv[sbr]\.[\w-]{24,}/,
  "yandex-key": /y[0-3]_[\w-]{50,}|AQVN[\w-]{35,}/,
  "age-key": /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  "api-key":
    /(?:gsk_|xai-|pplx-|r8_|lin_api_|ntn_|sbp_|glsa_|dp\.pt\.|dapi)[A-Za-z0-9]{30}\w*|(?:ATATT3|sntry[su]_|glc_|ops_eyJ|tskey-|figd_|sb_secret_)[\w+/=-]{24,}/,
  jwt: /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*[\w-]){0,3}/,
};

const KINDS = Object.keys(FORMATS);

/** A match starts only where a word does, so that a long run is scanned once and not from each of its characters. */
const ANY_FORMAT = new RegExp(
  `(?:(?<![\\w-])|(?<=\\\\[nt]))(?:${Object.values(FORMATS)
    .map(({ source }) => `(${source})`)
    .join("|")})`,
  "g",
);

/** Gives a secret's kind, and takes the text that stands in its place. */
export type Redact = (kind: string) => string;

/** Replaces provider keys, tokens and JWTs. */
export function redactKnownFormats(text: string, redact: Redact): string {
  return text.replace(ANY_FORMAT, (_match, ...groups: unknown[]) =>
    redact(KINDS[groups.findIndex((group) => group !== undefined)] ?? "token"),
  );
}
