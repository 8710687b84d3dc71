// A spreadsheet program chooses the separator itself, by the user's language or by a guess. Quotes hold only under the
// right separator, so a cell may begin after any separator or line break, inside quotes too.

/** Numbers and operators. A comma before a sign ends them, since the sign is looked at as the start of a cell. */
const FIGURES = String.raw`(?:[-+*/^&<>=@()\d .%\p{Sc}]|,(?! *[-+@=])|(?<=[\d.])e)*`
const AFTER_OPERATOR = String.raw`(?! )(?<=[-+*/^&<>=@(] *)`
const CELL_REFERENCE = String.raw`[a-z]{1,3}\$?\d+\b`
/** Words that go on like a formula, with a call, a link to a program or more operators, and not like prose. */
const CODE = String.raw`[\p{L}_'](?:[^,;\t|\r\n]|,\d)*?(?:[|+*^&=<>{[]|(?<! )\(|[-/] *["(]|'\S{0,40}!)`
/** An array, another workbook or a string. A quote that only closes a cell, as in `"5,-"`, is none of them. */
const LITERAL = String.raw`\{|\[\S|"[^,;\t|\r\n]|"[^"\n]*" *(?:[*/^&]|[-+]\p{L})`

/** What would be run or calculated. A quantity such as `-5 kg`, a phone number or a list's dash is not. */
const FORMULA = [
  '=',
  String.raw`(?<! )(?:@|[-+]\p{L})`,
  `[-+@]${FIGURES}${AFTER_OPERATOR}(?:${CELL_REFERENCE}|${CODE}|${LITERAL})`,
  String.raw`(?<! )[-+][\d.()]+ *[+*^&] *[\d(]`,
].join('|')

/** Puts an apostrophe before whatever could run as a formula, and leaves every other character as it is. */
export function guardFormulas(csv: string): string {
  const declared = /^\uFEFF?sep=(.)/i.exec(csv)?.[1] ?? ','
  const cellStart = String.raw`(?:^\uFEFF?|[,;\t|\u{${declared.charCodeAt(0).toString(16)}}])[ "]{0,100}`
  return csv.replaceAll(new RegExp(`${cellStart}(?=${FORMULA})`, 'gimu'), "$&'")
}
