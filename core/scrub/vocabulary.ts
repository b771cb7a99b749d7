/** The word lists of scrubbing. They sharpen a judgement; a generated value is found without any of them. */
import { wordSet } from "../language/word-set.ts";

/** Stems of "password" in other languages. They match inside a word, so compounds and inflections need no entry. */
export const FOREIGN_PASSWORD =
  `passwort|kennwort|wachtwoord|wagwoord|lösenord|losenord|passord|adgangskode|kodeord|lykilorð
|salasan|parool|slaptažod|contrase[ñn]a|contrasenya|contrasinal|pasahitz|senha|palavra-passe|mots? de passe|mot_?de_?passe|mdp
|parola|parolă|has[łl][oae]|hesl[oae]|geslo|lozink|zapork|jelsz[oó]|[şs]ifre|fjalëkalim|pasfhocal|cyfrinair|pasvorto
|kata ?sandi|kata laluan|mật khẩu|mat khau|nenosiri|nywila|парол|лозинк|құпия ?сөз|нууц үг|κωδικ[όο]|συνθηματικ|գաղտնաբառ|პაროლ
|סיסמ|كلمة (?:ال)?(?:مرور|سر)|رمز|گذرواژه|پسورد|پاس ?ورڈ|पासवर्ड|পাসওয়ার্ড|கடவுச்சொல்|పాస్.?వర్డ్|รหัสผ่าน|密码|密碼|口令|パスワード|暗証番号
|비밀 ?번호|비번|암호|패스워드`.replaceAll("\n", "");

/** Stems of "key", "token" and "secret" in other languages. */
export const FOREIGN_KEY =
  `schlüssel|geheim|sleutel|nyckel|nøgle|nøkkel|clave|chave|chiave|clé|jeton|segred|segret|sekret
|klucz|klíč|kulcs|anahtar|ключ|токен|секрет|κλειδ|מפתח|مفتاح|密钥|秘钥|金鑰|令牌|トークン|シークレット|キー|토큰`.replaceAll(
    "\n",
    "",
  );

/** What stands between a name and its value in a sentence. */
export const LINKS = wordSet("is was now be are still just remains");

export const FOREIGN_LINKS =
  wordSet(`ist lautet war jetzt auf es era ahora est sera é è e este jest to na je är er on az
  adalah ialah là ni ay это теперь на є це е είναι هي هو היא הוא`);

/** What follows one of these is where a password is kept or what it is for. */
export const FOREIGN_PREPOSITIONS = wordSet(`in im bei mit für von vom unter en con de del dans avec du pour sur em no
  com do da di nel per voor van met i för til w z dla v pro в во с от для из у к`);

/** "Number" and "identifier" in other languages. */
export const FOREIGN_ID =
  /nummer|n[uú]m[eé]ro?\b|kennung|identifi|номер|идентификатор|[编单序]号|(?<!暗証)番号|(?<!비밀 ?)번호/i;

/** Nouns for things that are generated and yet no secret. They speak for a value a few words on. */
export const ID_WORDS = wordSet(`id ids uid uuid guid ulid cuid nanoid oid cid identifier hash hashed hashes sha md
  digest checksum integrity etag commit commits revision rev ref fingerprint thumbprint nonce cursor slug public pub
  pubkey publishable fixture encoded address trace correlation idempotency
  encode decode expect assert equal equals коммит хеш хэш`);

/** Nouns that speak only for a value that follows at once: "order 7Hq2…". Last in a name, they end its secrecy. */
export const THING_WORDS = wordSet(`request order invoice ticket issue build job run task event message document doc
  record row item object file filename folder dir directory path url uri endpoint host bucket pod container image
  video channel branch tag version release deployment deploy transaction tx customer account user username tenant
  project model class type name names label title number serial sku seed sample example expected data payload body
  content blob chunk thread span batch workspace checkpoint snapshot`);

/** Last in a name, these make it a fact about a secret: `password_length`, `TOKEN_TTL`. */
export const ABOUT_WORDS = wordSet(`length len size min max count limit usage budget ttl timeout expiry expires
  expiration lifetime at date time age policy rule rules regex pattern format prefix suffix header field param input
  prompt hint placeholder text error errors required enabled reset encoder hasher algorithm alg method mode strength
  store storage manager provider service source location arn env var command cmd stdin scope scopes kind index form
  encrypted ts js py go rs rb java php json yaml yml txt`);

/** Before a name, these show that it means something else: `pad_token`, `primary key`, `existingSecret`. */
export const OTHER_MEANING = wordSet(`public pub publishable site primary foreign unique sort partition cache row
  object map lookup idempotency storage translation pad eos bos unk sep cls mask stop start end page next continuation
  cancellation design color unexpected existing pull hashed first second third last single multi render compiler tests
  test gpio led invalid missing expired`);

/** Words of code and of sentences that follow a name without being its value. */
export const NOT_A_VALUE = wordSet(`true false null none nil undefined void any unknown never string str text number int
  bool boolean bytes char varchar object required optional yes no on off empty blank expired invalid missing wrong
  incorrect unchanged hidden unset set ok await async new function func lambda this self value val input data arg args
  param pass pwd pw read write include omit inherit auto default the a an and or not is in if it to for of with as at
  on from by flag flags option options argument parameter instead when which that will must should can same see ask todo tbd redacted`);

/** A value made of these alone stands in for a secret: `your-api-key-here`, `test-token`. */
export const PLACEHOLDER_WORDS = wordSet(`your my the a some own test testing fake dummy mock example sample placeholder
  redacted insert enter put paste replace with goes here new old current valid invalid api access refresh auth bearer
  client app db user private secret key token password passwd passphrase pass pwd value string x xx xxx foo bar sk`);
