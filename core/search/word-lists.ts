import { wordSet } from "../language/word-set.ts";

/** English and Russian words that say nothing of a text's subject. */
export const STOP_WORDS = wordSet(`
  a about above after again against all also am an and any are as at be because been before being below between both
  but by can could did do does doing done down during each either else ever few for from further had has have having
  he her here hers herself him himself his how i if in into is it its itself just let me might more most much must my
  myself no nor not of off on once only or other ought our ours ourselves out over own please really same shall she
  should so some such than that the their theirs them themselves then there these they this those through to too
  under until up upon us very was we were what when where whether which while who whom whose why will with would yet
  you your yours yourself yourselves many cannot can't won't shan't
  а без бы был была были было быть в вам вас ваш во вот все всего всех вы где да даже для до его ее ей ему если есть
  еще же за зачем здесь и из или им их к как какая какие каким каких какое какой каком какую ко когда кого кому кто
  куда ли либо мне меня мой моя мои мы на над надо нам нас наш наша наше наши не него нее нет ни них но ну о об он
  она они оно от откуда по под почему при про с сам свой себе себя сколько со так также такой там тебе тебя тем то
  того тоже только том тот тут ты у уже чего чей чем что чтобы эта эти это этого этой этом этот эту я
`);

/** Words that any talk is full of, whatever its subject. A store of terse notes makes them look rare. */
export const EVERYDAY_WORDS = wordSet(`
  able actually add again almost already always another anything around ask away back bad best better big bit call
  change come continue cool day different easy enough even every everything explain far fine first get give go good
  great happen hello help hey hi idea instead keep kind know last leave like little long look lot make maybe mean mind
  need never new next nice nothing now ok okay old one part perfect pretty put quite rather ready rest right say see
  seem short show simple something soon sorry sound start still stop stuff sure take talk tell thank thing think three
  time try turn two type use wait want way well work write wrong yeah yes
  большой вообще время всегда говорить давай давать делать делай день добавь другой думать знать именно использовать
  лучше можешь может можно написать напиши например никогда новый нужен нужно объясни один ок опять отлично очень
  первый подожди пожалуйста пока покажи после потом привет продолжай просто работает работать раз расскажи сделай
  сделать сейчас сказать снова спасибо теперь хорошо хотеть хочу
`);

const IRREGULAR = wordSet(`
  become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
  child:children choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten
  fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet forget:forgot,forgotten
  freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard
  hide:hid,hidden hold:held keep:kept know:knew,known lead:led learn:learnt leave:left lend:lent lose:lost make:made
  man:men mean:meant meet:met mouse:mice pay:paid person:people rebuild:rebuilt rewrite:rewrote,rewritten
  ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent shoot:shot show:shown sing:sang,sung
  sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen stick:stuck swim:swam,swum
  take:took,taken teach:taught tell:told think:thought throw:threw,thrown tooth:teeth understand:understood
  wake:woke,woken wear:wore,worn win:won woman:women write:wrote,written
`);

/** English forms that a stemmer cannot trace: a question asks what someone did "buy", and the answer says "bought". */
export const IRREGULAR_FORMS: ReadonlyMap<string, string> = new Map(
  [...IRREGULAR].flatMap((entry) => {
    const [base, ...forms] = entry.split(/[:,]/);
    return forms.map((form) => [form, base] as const);
  }),
);
