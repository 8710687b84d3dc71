const PLAIN = /^(\d+[.,]?\d*|[.,]\d+)(e-?\d+)?$/i
const GROUPED = /^[1-9]\d{0,2}(?<mark>[.,' ])\d{3}(?:\k<mark>\d{3})*(?:(?!\k<mark>)[.,](?<fraction>\d+))?$/

interface Range {
  least?: number
  most?: number
  kind?: 'number' | 'whole number'
}

/**
 * Reads a number as people type it, with a decimal point or comma and with or without thousands marks.
 * Gives a sentence instead where the text is no number in the range, or could be two different ones.
 */
export function parseAmount(
  typed: string,
  { least = 0, most = Infinity, kind = 'number' }: Range = {},
): number | string {
  const text = typed.replace('$', '').trim().replaceAll(/\s/g, ' ')
  const isWhole = kind === 'whole number'
  if (!isWhole && /^[1-9]\d{0,2},\d{3}$/.test(text)) {
    return `Write ${text.replace(',', '')} or ${text.replace(',', '.')}, since ${text} could mean either.`
  }
  const grouped = GROUPED.exec(text)
  let amount = Number.NaN
  if (PLAIN.test(text) && !(isWhole && grouped)) amount = Number(text.replace(',', '.'))
  else if (grouped) amount = Number(text.replaceAll(/\D/g, '')) / 10 ** (grouped.groups?.fraction?.length ?? 0)
  if (amount >= least && amount <= most && (isWhole ? Number.isInteger(amount) : Number.isFinite(amount))) return amount
  return most === Infinity ? `Give a ${kind} of at least ${least}.` : `Give a ${kind} from ${least} to ${most}.`
}
