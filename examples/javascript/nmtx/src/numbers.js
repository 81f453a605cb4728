// Finds a number that a translation has lost, as internal/guard/review/numbers.go does for the digits 0 to 9.

// Groups of digits with separators between them, as in 1,234.5 or 10:30 or 12 000.
const NUMBER = /\d+(?:[.,:'’٫٬]\d+|(?<!\d{4})\p{White_Space}\d{3}(?!\d))*/gu;

// By language, the words for 0 to 12, each with its other forms after a slash.
const NUMBER_WORDS = new Map(Object.entries({
  en: "zero/no one/a/an/first/once two/second/twice three/third four/fourth five/fifth six/sixth seven/seventh " +
    "eight/eighth nine/ninth ten/tenth eleven twelve",
  fr: "zéro/aucun un/une/premier/première deux/deuxième/second/seconde trois/troisième quatre/quatrième " +
    "cinq/cinquième six/sixième sept/septième huit/huitième neuf/neuvième dix/dixième onze douze",
  de: "null ein/eine/einen/einem/einer/eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
  es: "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce",
  it: "zero un/uno/una due tre quattro cinque sei sette otto nove dieci undici dodici",
  pt: "zero um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze",
  ro: "zero un/unu/una/o doi/două trei patru cinci șase șapte opt nouă zece unsprezece doisprezece",
}));
/** @type {Record<number, string[] | undefined>} */
const FRENCH_ROUND_NUMBERS = {
  15: ["quinze", "quinzaine"],
  20: ["vingt", "vingtaine"],
  30: ["trente", "trentaine"],
  40: ["quarante", "quarantaine"],
  50: ["cinquante", "cinquantaine"],
  60: ["soixante", "soixantaine"],
  100: ["cent", "centaine"],
};
// Those from 1 on in which centuries are written.
const ROMAN_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi".split(" ");
const MAX_DIGITS = 15; // of a number that may be written in another form

/**
 * @param {string} source
 * @param {string} translation
 * @param {string} lang
 */
export function losesNumber(source, translation, lang) {
  const numbers = Array.from(translation.matchAll(NUMBER), ([number]) => number.split(/\D/));
  const written = new Set(numbers.flatMap((groups) => [groups.join(""), ...groups]).map(trimmed));
  return [...source.matchAll(NUMBER)].some(({ 0: number, index }) => {
    const groups = number.split(/\D/);
    if (written.has(trimmed(groups.join("")))) return false;
    if (groups[0].length > MAX_DIGITS) return true;
    const spelled = groups.length === 1 && isSpelled(Number(groups[0]), translation, lang);
    return !spelled && !isRewritten(groups, source.slice(index + number.length), written);
  });
}

/** @param {string} digits */
const trimmed = (digits) => digits.replace(/^0+/, "") || "0";

/**
 * Accepts an hour on the other clock, a list or a date that is parted otherwise, and another form of a year.
 * @param {string[]} groups
 * @param {string} after
 * @param {Set<string>} written
 */
function isRewritten(groups, after, written) {
  const value = Number(groups[0]);
  const hasClockShape = groups.length === 2 && groups[1].length === 2;
  const isHour = value <= 24 && (hasClockShape || /^ *(pm|p\.m|h)/i.test(after.slice(0, 8)));
  const hasHour = written.has(String(value)) || written.has(String((value + 12) % 24));
  const hasMinutes = groups.length === 1 || groups[1] === "00" || written.has(trimmed(groups[1]));
  if (isHour && hasHour && hasMinutes) return true;
  if (groups.length > 1) return !groups.includes("000", 1) && groups.every((group) => written.has(trimmed(group)));
  if (value > 1000 && value % 10 === 0 && after.startsWith("s")) return written.has(String(value % 100));
  return groups[0].length === 2 && (written.has("19" + groups[0]) || written.has("20" + groups[0]));
}

/**
 * @param {number} value
 * @param {string} translation
 * @param {string} lang
 */
function isSpelled(value, translation, lang) {
  const forms = NUMBER_WORDS.get(lang)?.split(" ")[value]?.split("/") ?? [];
  if (lang === "fr") forms.push(...(FRENCH_ROUND_NUMBERS[value] ?? []));
  if (value >= 2 && value <= ROMAN_NUMERALS.length) {
    const numeral = ROMAN_NUMERALS[value - 1];
    forms.push(numeral, numeral + "ème");
    if (value > 10) forms.push(numeral + "e"); // "vie" is a word
  }
  return translation.toLowerCase().split(/\P{L}+/u).some((word) => forms.includes(word));
}
