const OPENS_WITH_NO =
  /^\W*(?:no+\b(?! (?:problem|worries|rush|idea))|nope|nah|wrong|wait\b|stop\b|actually\b|hmm+,? no|нет(?![а-я])|неверно|не так|стоп|погоди|nein|non\b)/iu;
const REJECTS =
  /\b(?:that(?:['’]s| is| was) (?:\w+ )?(?:wrong|not|incorrect|outdated|out of date|unsafe|no longer)|(?:do not|don['’]t|never|not going to|won['’]t) (?:\w+ )?(?:do|doing|use|want) (?:that|this|it)|(?:did not|didn['’]t|does not|doesn['’]t) (?:work|help|fix)|still (?:fails|broken|failing)|(?:revert|undo) (?:that|this|it)|not what i|bad idea|absolutely not|no way)\b|это (?:не так|неверно|устарело)|так (?:не|нельзя)|не (?:надо|нужно|помогло|сработало)|откати/iu;

/** Whether a person's message turns down or corrects the reply before it. That shows in its first words. */
export function rejects(message: string): boolean {
  const start = message.slice(0, 200);
  return OPENS_WITH_NO.test(start) || REJECTS.test(start);
}
