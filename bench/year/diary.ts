import type { Kind } from "../../core/model/memory.ts";
import { readBlocks, textsOf } from "../coding/blocks.ts";
import { type Project, readProjects } from "../coding/projects.ts";
import { Random } from "../coding/random.ts";
import { fill, type Lists, listsOf } from "../coding/templates.ts";

const DAYS = 365;
const HOLIDAY = { from: 200, to: 214 };
/** How many services are being worked on at a time. One of them changes each week. */
const IN_FOCUS = 4;
/** On each working day. */
const DAILY = { facts: 3, clutter: 3, questions: 4 };
/** In percent: that a known fact which comes up has changed, that a change is told, and that a question is on current work. */
const CHANCE = { change: 30, told: 70, current: 70 };

const QUESTIONS: Record<string, string> = {
  port: "Which port does {service} use locally?",
  owner: "Who is responsible for {service}?",
  timeout: "What is the request timeout of {service}?",
  health: "What is the health check path of {service}?",
  latency: "What is the p95 latency target of {service}?",
  coverage: "How much test coverage does {service} need?",
  logs: "How long do we keep the logs of {service}?",
  image: "Which base image does {service} use?",
  rate: "What is the rate limit of {service}?",
  drain: "How long does {service} get to shut down?",
};

/** One attribute of one service, and its value. */
export interface Claim {
  readonly fact: string;
  readonly value: string;
}

export interface Day {
  /** Counted from 0. */
  readonly number: number;
  readonly said: { content: string; kind: Kind; claim?: Claim }[];
  /** `truth` is what holds that day, whether or not anybody said so. */
  readonly asked: { query: string; truth: Claim; isCurrentWork: boolean }[];
}

interface Fact {
  readonly name: string;
  readonly service: string;
  readonly query: string;
  readonly lists: Lists;
  /** Undefined until it first comes up. */
  value?: string;
}

function factsOf(projects: readonly Project[]): Fact[] {
  return readBlocks("attributes").flatMap((block) => {
    const [attribute] = textsOf(block, "attribute");
    if (!(attribute in QUESTIONS)) return [];
    return projects.flatMap(({ services, lists }) =>
      services.map((service) => ({
        name: `${service}/${attribute}`,
        service,
        query: QUESTIONS[attribute].replace("{service}", service),
        lists: { ...lists, ...listsOf(block), service: [service] },
      })),
    );
  });
}

/** A fact comes up: for the first time, again, or with a new value, which is not always told. Its wording varies. */
function mention(fact: Fact, random: Random): Day["said"] {
  const before = fact.value;
  const changes = before !== undefined && random.chance(CHANCE.change);
  while (fact.value === undefined || (changes && fact.value === before))
    fact.value = fill("{value}", fact.lists, random);
  if (changes && !random.chance(CHANCE.told)) return [];
  const content = fill("{en}", { ...fact.lists, value: [fact.value] }, random);
  return [{ content, kind: "note", claim: { fact: fact.name, value: fact.value } }];
}

/** The working days of a year in which a team's attention drifts across its services. */
export function* diary(seed: string): Generator<Day> {
  const random = new Random(seed);
  const projects = readProjects().filter(({ language }) => language === "en");
  const services = projects.flatMap((project) => project.services);
  const facts = factsOf(projects);
  const focus = Array.from({ length: IN_FOCUS }, () => random.pick(services));
  const isInFocus = (fact: Fact): boolean => focus.includes(fact.service);
  const times = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);
  const noise = (kind: Kind): Day["said"][number] => ({
    content: fill(`{${kind}}`, random.pick(projects).lists, random),
    kind,
  });

  for (let number = 0; number < DAYS; number++) {
    if (number % 7 >= 5 || (number >= HOLIDAY.from && number < HOLIDAY.to)) continue;
    if (number % 7 === 0) focus[random.between(0, IN_FOCUS - 1)] = random.pick(services);
    // Questions come first, so that none is about what was said that same day.
    const known = facts.filter((fact) => fact.value !== undefined);
    const asked = times(known.some(isInFocus) ? DAILY.questions : 0, () => {
      const fact = random.pick(random.chance(CHANCE.current) ? known.filter(isInFocus) : known);
      return { query: fact.query, truth: { fact: fact.name, value: fact.value ?? "" }, isCurrentWork: isInFocus(fact) };
    });
    const stated = times(DAILY.facts, () => mention(random.pick(facts.filter(isInFocus)), random)).flat();
    yield { number, asked, said: [...stated, ...times(DAILY.clutter, () => noise("note")), noise("recap")] };
  }
}
