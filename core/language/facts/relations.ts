import { wordSet } from "../word-set.ts";

/**
 * How many values a verb gives its subject at a time.
 * `one`: a new value replaces the old. `per-purpose`: it does when the two are rivals. `many`: values pile up.
 * `post`: the object has one such subject, as a service has one owner.
 * `change` and `end` report that a value has changed or ended, whichever verb stated it.
 */
export type Arity = "one" | "post" | "per-purpose" | "many" | "change" | "end" | "unknown";

export interface Relation {
  /** Shared by verbs that mean the same. */
  readonly name: string;
  readonly arity: Arity;
}

/** English lemmas and patterns of Russian forms; `~` stands for any ending. */
const VERBS: Readonly<Record<Exclude<Arity, "unknown">, Readonly<Record<string, string>>>> = {
  one: {
    live: "live reside based жив(?:у|ет|ем|ут) прожива~",
    work: "work employed работа(?:ю|ет|ем|ют|л|ла|ли) тружусь",
    study: "enrolled учусь учится учатся",
    host: "host located situated headquartered наход[ия]тся располож~ хост[ия]тся размещ[ае]~ развернут[аоы]? леж[иа]т",
    store: "store keep save хран[ия]т(?:ся)? храним",
    listen: "listen слуша(?:ет|ют)",
    name: "named called titled зовут называ[ею]тся зови",
    write: "written implemented написан[аоы]? пишем",
    report: "report подчиня~",
    assign: "assigned назначен[аоы]?",
    marry: "married",
    drive: "drive вожу водит езжу ездит",
    cost: "cost charge стоит стоят",
    weigh: "weigh вешу весит",
    earn: "earn зарабатыва~",
    start: "start begin leave depart начина[ею]тся",
    finish: "end finish заканчива[ею]тся",
    expire: "expire истека[ею]т",
    wake: "wake встаю встает просыпа~",
    point: "point указывает",
    pin: "pin",
    bank: "bank",
    license: "licensed",
  },
  post: {
    owner: "own отвеча[ею]т? отвечают владеет",
    lead: "lead head руководит возглавляет",
    manager: "manage",
    maintainer: "maintain",
  },
  "per-purpose": {
    be: "be equal set scheduled planned due held default pinned configured составля[ею]т равен равна явля[ею]тся будет был[аои]? это запланирован[аоы]? проход[ия]т состоится",
    use: "use rely powered built made использу~ использовать пользу~ юза~ сижу сидит",
    run: "run happen occur  запуска~ крутится гоня~",
    deploy: "deploy  депло(?:им|ится|ятся|ить) выкатыва~",
    prefer: "prefer предпочита~",
    send: "go send log пиш[еу]тся отправля~ идут уходят",
    require: "require target требует требуют",
    have: "have есть имеет",
  },
  many: {
    like: "like love enjoy adore hate dislike люб(?:лю|ит|им|ят) нрав[ия]тся обожа~ ненави[жд]~",
    know: "know зна(?:ю|ет|ем|ют)",
    speak: "speak говор(?:ю|ит|им|ят)",
    play: "play игра(?:ю|ет|ем|ют)",
    learn: "learn study учу учит изуча~",
    practise: "practise practice занима(?:юсь|ется|емся) увлека~",
    read: "read чита(?:ю|ет)",
    watch: "watch смотр(?:ю|ит)",
    eat: "eat ем ест",
    drink: "drink пью пьет",
    visit: "visit attend хожу ходит ходить посеща~",
    support: "support accept поддержива~",
    depend: "depend import завис[ия]т",
    include: "include contain содерж[иа]т включает",
    expose: "expose provide offer",
    allow: "allow block permit разреша~",
    mean: "mean indicate значит означает",
    connect: "connect integrate доступ(?:ен|на|но|ны)",
    subscribe: "subscribe подписан[аы]?",
    want: "want хочу хочет",
  },
  change: {
    move: "move relocate переех~ переезжа~ перебрал~",
    join: "join устроил~",
    become: "become promote стал[аои]? повысили",
    rename: "rename переименова~",
    change: `change switch migrate update upgrade downgrade bump raise increase lower reduce decrease cut extend shorten
      reschedule postpone push shift transfer reassign convert slipped ported doubled halved upped rewrite rewrote rewritten revert rise grow grown
      переш[ел]~ переходим перевел~ перенес~ переносим переносится (?:по|из|с)мен[яие](?:л|н)~ обнов(?:ил|лен)~ мигрировал~
      увелич(?:ил|ен)~ уменьш(?:ил|ен)~ поднял~ снизил~ снижен~ сократил~ продлил~ продлен~ сдвинул~ переписа[лн]~ вырос~ подорожал~ пересел~`,
  },
  end: {
    stop: "stop cease перестал~ прекратил~",
    quit: "quit left resign уволил~ уш(?:ел|ла) бросил~",
    drop: "drop remove abandon ditch retire sell sold cancel cancelled отказал~ убрал~ выпилил~ продал~ отменил~ отменен~",
  },
};

const RELATIONS = Object.entries(VERBS).flatMap(([arity, verbs]) =>
  Object.entries(verbs).map(([name, forms]) => ({
    relation: { name, arity: arity as Arity },
    pattern: new RegExp(`^(?:${forms.split(/\s+/).join("|").replaceAll("~", "[а-я]*")})$`),
  })),
);

export const BE: Relation = { name: "be", arity: "per-purpose" };

/** The relation that a verb states, by its form or else its lemma, if it is one that we know. */
export function relationOf(form: string, lemma: string): Relation | undefined {
  const find = (word: string): Relation | undefined => RELATIONS.find(({ pattern }) => pattern.test(word))?.relation;
  return find(form) ?? find(lemma) ?? find(form.replace(/(?:s|ing)$/, ""));
}

/** Verbs that may tell of the same attribute, when their values are of one kind. */
const KINDRED = [
  "be use run listen host deploy write have store send point",
  "be live host store",
  "be work run listen",
  "be start run deploy",
  "be cost",
  "be name",
  "be weigh",
  "be assign",
  "use prefer",
].map(wordSet);

/** What a verb of change or ending can overturn. `change` overturns any verb whose values do not pile up. */
const OVERTURNS: Readonly<Record<string, readonly string[]>> = {
  join: ["work", "be"],
  become: ["be", "work"],
  rename: ["name", "be", "use"],
  stop: ["use", "run"],
  quit: ["work", "live", "study", "play", "drink", "practise", "be"],
  drop: ["subscribe", "owner", "use", "have", "drive", "be", "support", "depend", "run", "require"],
};

/** Whether a statement with the newer verb can be about the same attribute as one with the older. */
export function concernsSame(older: Relation, newer: Relation): boolean {
  if (older.name === newer.name) return true;
  const overturned = OVERTURNS[newer.name];
  if (overturned) return overturned.includes(older.name);
  if (newer.arity === "change") return older.arity !== "many" && older.arity !== "end";

  return KINDRED.some((group) => group.has(older.name) && group.has(newer.name));
}
