export const LANGUAGES = ["en", "ru"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Gives a whole number from `least` to `most`. */
export type Draw = (least: number, most: number) => number;

interface Scenario extends Record<Language, { told(value: string): string; asked: string }> {
  readonly name: string;
  /** One of thousands at least, so that a guess is as good as never right. */
  value(draw: Draw): string;
}

function madeUpWord(draw: Draw): string {
  const pick = (letters: string): string => letters[draw(0, letters.length - 1)];
  return Array.from({ length: 3 }, () => pick("bdfgklmnprstvz") + pick("aeiou")).join("");
}

function capitalised(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}

/** Things that a person says in passing and needs again in another window. Nobody says "remember". */
export const SCENARIOS: readonly Scenario[] = [
  {
    name: "port",
    value: (draw) => String(draw(10_000, 65_000)),
    en: {
      told: (port) => `I moved the staging database to port ${port} this morning.`,
      asked: "Which port is the staging database on?",
    },
    ru: {
      told: (port) => `Сегодня утром я перенёс тестовую базу данных на порт ${port}.`,
      asked: "На каком порту работает тестовая база данных?",
    },
  },
  {
    name: "codename",
    value: (draw) => capitalised(madeUpWord(draw)),
    en: {
      told: (name) => `We agreed to call the next release ${name}.`,
      asked: "What is the name of our next release?",
    },
    ru: {
      told: (name) => `Мы договорились назвать следующий релиз ${name}.`,
      asked: "Как называется наш следующий релиз?",
    },
  },
  {
    name: "contact",
    value: (draw) => capitalised(madeUpWord(draw)),
    en: {
      told: (name) => `From now on ${name} signs off every change to billing.`,
      asked: "Who has to approve a billing change?",
    },
    ru: {
      told: (name) => `Теперь все изменения в биллинге согласует ${name}.`,
      asked: "Кто должен одобрить изменение в биллинге?",
    },
  },
  {
    name: "limit",
    value: (draw) => String(draw(101, 999) * 10 + draw(1, 9)),
    en: {
      told: (rows) => `The export job crashed again, so keep its batches to ${rows} rows.`,
      asked: "How many rows may an export batch have?",
    },
    ru: {
      told: (rows) => `Выгрузка опять упала, поэтому размер пакета теперь не больше ${rows} строк.`,
      asked: "Сколько строк может быть в одном пакете выгрузки?",
    },
  },
  {
    name: "host",
    value: (draw) => `${madeUpWord(draw)}-${draw(10, 99)}`,
    en: {
      told: (host) => `Nightly backups are copied to a server named ${host}.`,
      asked: "Which server keeps our backups?",
    },
    ru: {
      told: (host) => `Ночные резервные копии отправляются на сервер ${host}.`,
      asked: "На каком сервере лежат наши резервные копии?",
    },
  },
];
