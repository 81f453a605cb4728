// Prints internal/format/calendar/names.tsv from the CLDR data in Node.js.
//
//     node scripts/calendar_names.mjs > internal/format/calendar/names.tsv

const languages = `af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fil fr ga gl gu he hi hr hu
  hy id is it ja ka kk km kn ko lt lv mk ml mn mr ms mt my nb ne nl nn no pa pl pt pt-PT ro ru si sk sl sq sr sr-Latn
  sv sw ta te th tr uk ur uz vi zh zh-Hant`.split(/\s+/);

const days = Array.from({ length: 7 }, (_, day) => Date.UTC(2023, 0, 1 + day)); // from a Sunday
const months = Array.from({ length: 12 }, (_, month) => Date.UTC(2023, month, 1));

/**
 * @param {string} language
 * @param {Intl.DateTimeFormatOptions} fields
 */
const formatOf = (language, fields) =>
  new Intl.DateTimeFormat(language, { ...fields, timeZone: "UTC", calendar: "gregory" });

console.log(`# From Unicode CLDR ${process.versions.cldr}, © Unicode, Inc., under the Unicode License v3.`);
console.log("# Language; days; short days; months; short months; and the last two as in a date, where that differs.");
for (const language of languages) {
  const widths = /** @type {const} */ (["long", "short"]);
  const weekdays = widths.map((weekday) => days.map(formatOf(language, { weekday }).format).join("|"));
  const [full, short] = widths.map((month) => months.map(formatOf(language, { month }).format).join("|"));
  const alone = [full, /\p{L}/u.test(short) ? short : full]; // some languages abbreviate a month by its number
  const inDate = widths.map((month, i) => {
    const format = formatOf(language, { month, day: "numeric" });
    const names = months.map((date) => format.formatToParts(date).find((part) => part.type === "month")?.value ?? "");
    return /\p{L}/u.test(names[0]) && names.join("|") !== alone[i] ? names.join("|") : "=";
  });
  console.log([language, ...weekdays, ...alone, ...inDate].join("\t"));
}
