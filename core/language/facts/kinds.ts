import { keySet } from "./keys.ts";

/** Values of which one thing has one at a time. */
const EXCLUSIVE = {
  switch:
    "enabled disabled on off true false yes active inactive paused включен выключен отключен включена выключена отключена",
  status: `open closed reopened resolved fixed done merged blocked unblocked pending in-progress finished completed
    открыт закрыт открыта закрыта решен исправлен готов заблокирован`,
  health: "up down broken fixed green red passing failing flaky stable healthy online offline сломан починен",
  need: "required optional mandatory обязателен обязательно обязательный необязателен опционален",
  permission: "allowed forbidden banned prohibited permitted разрешен запрещен разрешено запрещено",
  visibility: "public private internal публичный приватный",
  access: "read-only writable read-write",
  price: "free paid бесплатный платный",
  automation: "manual manually automatic automatically automated вручную автоматически",
  theme: "dark light темный светлый",
  indentation: "tabs spaces табы табуляция пробелы",
  quotes: "single double одинарные двойные",
  case: "camelcase snake_case kebab-case pascalcase",
  length: "short brief concise terse long detailed verbose короткие краткие длинные подробные развернутые",
  register: "formal informal casual",
  system: "metric imperial celsius fahrenheit",
  seat: "window aisle",
  level: "trace debug info warn warning error",
  priority: "low medium high critical p0 p1 p2 p3 низкий средний высокий",
  branch: "main master trunk develop",
  packager: "npm yarn pnpm bun",
  installer: "pip poetry uv pipenv conda pdm",
  builder: "maven gradle bazel",
  bundler: "webpack vite rollup esbuild parcel turbopack rspack",
  runner: "jest vitest mocha jasmine ava pytest unittest",
  ci: "jenkins circleci travis github-actions gitlab-ci teamcity buildkite drone",
  license: "mit apache apache-2.0 gpl gplv3 agpl bsd mpl lgpl",
  plan: "free basic pro premium business enterprise starter",
  marriage: "single engaged married divorced widowed холост женат замужем разведен помолвлен",
  diet: "vegetarian vegan pescatarian вегетарианец вегетарианка веган",
  workplace: "remote remotely hybrid onsite on-site home office удаленно удаленка дома офис",
  rank: "intern junior middle senior staff principal стажер джун мидл сеньор",
  timezone: "utc gmt cet cest est edt pst pdt cst msk ist jst eet мск",
};

/** Values of one sort, of which one thing may well have several. */
const ALIKE = {
  database: "postgres mysql mariadb sqlite mongodb oracle mssql dynamodb cassandra cockroachdb clickhouse firestore",
  cache: "redis memcached valkey",
  queue: "kafka rabbitmq sqs nats activemq pulsar pubsub",
  search: "elasticsearch opensearch solr meilisearch algolia typesense",
  language:
    "python javascript typescript go rust java kotlin swift ruby php c c++ c# scala elixir dart perl zig objective-c",
  runtime: "node deno bun",
  framework: "react vue angular svelte solid next.js nuxt remix astro ember jquery",
  backend: "express fastify koa hono nestjs django flask fastapi rails laravel spring",
  orm: "prisma drizzle typeorm sequelize knex sqlalchemy hibernate",
  store: "redux zustand mobx recoil jotai vuex pinia",
  styling: "tailwind bootstrap sass scss styled-components",
  linter: "eslint tslint biome prettier oxlint flake8 pylint ruff black",
  driver: "cypress playwright selenium puppeteer",
  host: "aws gcp azure heroku vercel netlify cloudflare digitalocean hetzner fly fly.io render railway linode ovh selectel",
  orchestrator: "kubernetes nomad swarm ecs docker podman",
  provisioner: "terraform pulumi opentofu cloudformation ansible puppet chef",
  proxy: "nginx apache caddy traefik haproxy envoy",
  monitor: "datadog grafana prometheus sentry newrelic splunk zabbix honeycomb",
  forge: "github gitlab bitbucket gitea",
  tracker: "jira linear trello asana youtrack redmine clickup",
  wiki: "confluence notion obsidian evernote",
  chat: "slack teams discord telegram mattermost whatsapp signal zoom skype email слак телеграм",
  payments: "stripe paypal adyen braintree paddle",
  protocol: "rest graphql grpc soap trpc",
  format: "json yaml toml xml csv protobuf parquet avro ini",
  login: "jwt oauth oauth2 saml cookies sessions",
  hash: "md5 sha1 sha256 bcrypt scrypt argon2",
  merging: "squash rebase merge",
  editor: "vim neovim nvim emacs vscode zed sublime intellij pycharm webstorm cursor helix nano",
  shell: "bash zsh fish powershell nushell",
  os: "linux macos windows ubuntu debian fedora arch alpine centos nixos",
  browser: "chrome firefox safari edge brave opera",
  phone: "iphone android pixel samsung айфон андроид",
  laptop: "macbook thinkpad dell xps макбук",
  music: "spotify tidal deezer",
  tongue: `english russian german french spanish italian portuguese chinese japanese
    английский русский немецкий французский испанский китайский`,
  colour: `red orange yellow green blue purple pink black white grey brown blonde teal navy silver
    красный оранжевый желтый зеленый синий голубой фиолетовый розовый черный белый серый`,
  drink: "tea coffee espresso latte cappuccino americano matcha чай кофе капучино латте",
  transport: "car bus bike bicycle train tram subway metro машина автобус велосипед метро электричка",
  currency: "usd eur gbp rub dollars euros",
  department: "marketing sales support engineering finance hr legal operations product design",
  occupation: `engineer developer programmer designer manager analyst tester teacher nurse doctor lawyer accountant student
    architect scientist researcher consultant director cto ceo lead freelancer writer chef barista retired unemployed
    инженер разработчик программист дизайнер менеджер аналитик тестировщик учитель врач юрист бухгалтер студент
    архитектор директор тимлид`,
  date: `monday tuesday wednesday thursday friday saturday sunday january february march april may june july august september
    october november december today tomorrow tonight weekday weekend q1 q2 q3 q4
    понедельник вторник среда четверг пятница суббота воскресенье январь февраль март апрель май июнь июль август сентябрь
    октябрь ноябрь декабрь сегодня завтра`,
  time: "noon midnight morning afternoon evening night полдень полночь утро вечер ночь",
  frequency:
    "hourly daily nightly weekly biweekly monthly quarterly yearly annually ежечасно ежедневно еженедельно ежемесячно",
  /** Says which thing is meant, and so is never the value that changed. */
  scope: "production staging development qa uat preprod sandbox canary local locally localhost препрод локально",
};

const KINDS = new Map<string, string[]>();
for (const [kind, list] of Object.entries({ ...EXCLUSIVE, ...ALIKE })) {
  for (const key of keySet(list)) KINDS.set(key, [...(KINDS.get(key) ?? []), kind]);
}

/** The sorts of value that a word can be; most words have none. */
export function kindsOf(key: string): readonly string[] {
  return KINDS.get(key) ?? [];
}

export function isExclusive(kind: string): boolean {
  return Object.hasOwn(EXCLUSIVE, kind);
}

/** The words for the values of one sort, such as the linters. */
export function valuesOf(kind: keyof typeof EXCLUSIVE | keyof typeof ALIKE): string[] {
  return { ...EXCLUSIVE, ...ALIKE }[kind].trim().split(/\s+/);
}
