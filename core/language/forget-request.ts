import { wholeWords } from "./whole-words.ts";

const POLITELY = `(?:${wholeWords(`please, ok, okay, oh, and, also, actually, just, now, (?:can|could|would) you, i(?: want|['’]d like| need) you to,
  пожалуйста, и, а, кстати, ладно`)}[ ,]*){0,4}`;
const ASKS = wholeWords(`forget (?:what|whatever|everything|anything|all|that|about|my|our|the fact),
  (?:do not|don['’]t) (?:remember|memori[sz]e), (?:delete|remove|erase|wipe|purge|drop) .{1,200} from your (?:memory|memories|notes),
  (?:delete|remove|erase) (?:the|that|your|any|all) memor(?:y|ies) (?:about|of|that),
  забудь(?:те)?, не запоминай(?:те)?, (?:удали|сотри|убери)(?:те)? (?:.{1,200} )?из (?:своей )?памяти`);

/** In "Forget what I said about Redis, use Postgres" the request ends where the next instruction begins. */
const GOES_ON = `[,;:—–] (?:and |but )?(?=${wholeWords(`use, let['’]s, we, just, go, do, put, make, try, instead, используй, давай, делай, сделай, мы`)})`;
const REQUEST = new RegExp(`(?<=^|[.!?] |\\n)${POLITELY}${ASKS}[^\\n]*?(?:[.!?]+(?:\\s+|$)|\\n|$|${GOES_ON})`, "giu");

/** A message without its requests to forget something. Keeping one would bring back the very matter that it names. */
export function withoutForgetRequests(message: string): string {
  return message.replace(REQUEST, "").trim();
}
