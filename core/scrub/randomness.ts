/** Tells generated text from what people write, such as `k7Qm2xVb9Lr` from `getX509CertById`. */

/** For each letter from a to z, the letters that often follow it. These pairs make up 97% of those in English words. */
const FOLLOWERS = `bcdfgiklmnprstuvwxy aeijlorsu acehiklorstuy adeilorsuy abcdefgilmnpqrstvwxy aefilortu aeghilnorsu
  aeiortuy abcdefgklmnoprstvxz aeosu aeis adeilostuy abeilmopsu acdefgiknostuvy abcdfgiklmnoprstuvw aehiloprstu lu
  abcdefgiklmnoprstuvy acehiklmopqstuy acehilorstuwy abcdefgilmnprst aeio aehinors eipt eimnops aeio`.split(/\s+/);

const isLower = (char: string): boolean => char >= "a" && char <= "z";
const isUpper = (char: string): boolean => char >= "A" && char <= "Z";
const isDigit = (char: string): boolean => char >= "0" && char <= "9";
const isLetter = (char: string): boolean => isLower(char) || isUpper(char);

/** Whether a word or a number would hardly hold these two neighbours. */
function isOddPair(first: string, second: string): boolean {
  if (!isLetter(first) || !isLetter(second)) return !(isDigit(first) && isDigit(second));
  if (isLower(first) && isUpper(second)) return true;
  return !FOLLOWERS[first.toLowerCase().charCodeAt(0) - 97].includes(second.toLowerCase());
}

/**
 * The share of neighbouring characters that no word or number would hold: about 0.75 in random letters and digits,
 * under 0.35 in most identifiers. What joins the parts of a name or a path counts neither way.
 */
export function oddness(value: string): number {
  let pairs = 0;
  let odd = 0;
  for (const part of value.slice(0, 128).split(/[^!-~]|[-_./:]/)) {
    for (let at = 1; at < part.length; at++) {
      pairs++;
      const capitalsRunOn = at > 1 && isUpper(part[at - 2]) && isUpper(part[at - 1]) && isLower(part[at]);
      if (capitalsRunOn || isOddPair(part[at - 1], part[at])) odd++;
    }
  }
  return pairs === 0 ? 0 : odd / pairs;
}

/** The share of a value that is made of what could be words. */
function wordShare(value: string): number {
  const words = value.match(/[A-Z]?[a-z]{3,}|(?<![A-Za-z])[A-Z]{4,}(?![A-Za-z])/g) ?? [];
  return words.filter((word) => oddness(word) <= 0.2).join("").length / value.length;
}

/** The shorter a value is, the odder it has to be: a short name such as `k8sApiV1` is odd by chance. */
export function looksGenerated(whole: string): boolean {
  const value = whole.slice(0, 128);
  if (value.length < 10 || oddness(value) < Math.max(0.42, 0.78 - 0.018 * value.length)) return false;
  // Code is full of symbols too, but it is mostly of one case, and has words between them.
  // Each symbol that code seldom uses makes up for some of those words.
  if (/[^\w./+=-]/.test(value)) {
    const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value);
    const symbols = new Set(value.match(/[!@#$%^&*+~?;`]/g)).size;
    return wordShare(value) < (isMixed ? 0.3 : -0.1) + 0.1 * symbols && /[a-z]/i.test(value);
  }
  return /[a-z]/i.test(value) && wordShare(value) < 0.55;
}
