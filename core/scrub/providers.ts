/** Credentials that their own format gives away, wherever they stand. */
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Finding } from "./finding.ts";
import { oddness } from "./randomness.ts";

/**
 * secretlint matches a key only at its exact length, and knows some twenty providers. These add other providers, and
 * keys that were cut off or have grown longer. Every pattern starts with a literal, and none has nested repeats.
 */
const PREFIXED: Readonly<Record<string, RegExp>> = {
  "memory-key": /ym_[\w-]{32,}/,
  "anthropic-key": /sk-ant-[\w-]{16,}/,
  "openai-key": /sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)/,
  "github-token": /(?:gh[pousr]|github_pat)_\w{20,}/,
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
  "docker-token": /dckr_(?:pat|oat)_[\w-]{20,}/,
  "vault-token": /hv[sbr]\.[\w-]{24,}/,
  "yandex-key": /y[0-3]_[\w-]{50,}|AQVN[\w-]{35,}/,
  "age-key": /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  "api-key":
    /(?:gsk_|xai-|pplx-|r8_|ntn_|sbp_|glsa_|dp\.pt\.|cf(?:k|ut|at)_)[A-Za-z0-9]{30}\w*|(?:ATATT3|sntry[su]_|glc_|ops_eyJ|tskey-|figd_|sb_secret_)[\w+/=-]{24,}/,
  jwt: /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*[\w-]){0,3}/,
};

const KINDS = Object.keys(PREFIXED);

/** A match starts only where a word does, so that a long run is scanned once and not from each of its characters. */
const ANY_PREFIXED = new RegExp(
  `(?:(?<![\\w-])|(?<=\\\\[nt]))(?:${Object.values(PREFIXED)
    .map(({ source }) => `(${source})`)
    .join("|")})`,
  "g",
);

/** These rules read files, or take placeholders and the text around a secret too. Other modules here do their work. */
const UNUSED_RULE = /-(?:aws|gcp|npm|basicauth|database-connection-string|privatekey|filter-comments)$/;

/** A run of the characters that keys are made of. A longer one than any key is read in pieces. */
const RUN = /(?<!\\(?=[nt]))[\w.+/=-]{20,2000}/g;

type Rule = (typeof rules)[number];
type RuleContext = Parameters<Rule["create"]>[0];
type RuleSource = Parameters<NonNullable<ReturnType<Rule["create"]>["file"]>>[0];

/** secretlint's engine is asynchronous, but its rules for text are plain functions, so they are called directly. */
function lint(rule: Rule, content: string, offset: number, findings: Finding[]): void {
  const kind = `${rule.meta.id.replace(/^.*-rule-/, "")}-token`;
  const report = ({ range: [start, end] }: { range: readonly number[] }): void => {
    findings.push({ start: offset + start, end: offset + end, kind });
  };
  const context = { createTranslator: () => () => "", report } as unknown as RuleContext;
  rule.create(context, {}).file?.({ content } as RuleSource);
}

const RULES = rules.filter(({ meta }) => !UNUSED_RULE.test(meta.id));

/** Whether a match is a format's prefix before a mask or words: `ghp_xxxx…`, `sk-ant-your-key-goes-here`. */
function isExample(match: string): boolean {
  const tail = match.slice(6);
  return /x{12}$/i.test(tail) || (/^[a-z]*(?:[-_][a-z]{1,12}){2,}$/i.test(tail) && oddness(tail) < 0.2);
}

export function findProviderKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const { 0: run, index } of text.matchAll(RUN)) {
    // Paths and identifiers are most of the long runs, and have no such stretch. Prose is spared the rules' cost.
    if (!/[A-Za-z0-9]{12}/.test(run) || !/\d|[A-Z].*[A-Z]|[a-z]{20}/.test(run)) continue;
    for (const rule of RULES) lint(rule, run, index, findings);
  }
  const prefixed = Array.from(text.matchAll(ANY_PREFIXED), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    kind: KINDS[match.findLastIndex((group) => group !== undefined) - 1],
  }));
  return [...prefixed, ...findings].filter(({ start, end }) => !isExample(text.slice(start, end)));
}
