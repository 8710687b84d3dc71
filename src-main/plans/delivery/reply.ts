// A mark declares that a reply is a note, a refusal to change anything, or the full text. Without a mark, these functions
// tell which replies are in doubt. A doubt makes Muster ask again or keep both texts, so a wrong guess loses no work.
import { posix } from 'node:path'
import { isWrittenAsProse } from '../../documents/formats.ts'
import { claimedFiles } from './checks/claimed-files.ts'
import { nameOf } from './checks/evidence.ts'

export interface Reply {
  /** Without its mark. */
  text: string
  mark: 'note' | 'unchanged' | 'full text' | undefined
}

const MARK = /^[*_]{0,2}(NOTE|UNCHANGED|FULL TEXT)[*_]{0,2}:[*_]{0,2}\s*(?=\S)/
const STRUCTURE = /^(?:#{1,6} |\||```)/m
const LONGEST_REMARK = 500
const MANY_WORDS = 20
export const FEW_WORDS = 6
const DID =
  'changed|updated|revised|rewritten|rewrote|edited|fixed|corrected|shortened|added|removed|made|saved|written|wrote|created'
const TELLS_OF_WORK = new RegExp(
  String.raw`^(?:done[.!,]|(?:sorry|my apologies|no changes?|(?:${DID}) (?:it|the))\b)|(?:\bI(?: have|['’]ve)?|^the \w+ has been)(?: now| also)? (?:${DID})\b|\bI(?: am|['’]m) (?:sorry|unable|not able)|\bI (?:apologi[sz]e|cannot|can['’]t|could not|couldn['’]t)`,
  'i',
)
const TELLS_OF_FILE =
  /\bI(?: have|['’]ve)? (?:created|saved|written|generated) (?:the|your|a) (?:\w+ )?(?:file|document|report|workbook|spreadsheet|presentation|deck)\b/i

export function readReply(said: string): Reply {
  const [marked = '', mark] = MARK.exec(said) ?? []
  return { text: said.slice(marked.length), mark: mark?.toLowerCase() as Reply['mark'] }
}

const hasStructure = (text: string): boolean => STRUCTURE.test(text)

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{Lo}|[\p{L}\p{N}]+/gu) ?? []

const firstParagraph = (text: string): string => text.trim().split(/\n\s*\n/, 1)[0] ?? ''

/** One short paragraph, which is shown whole beside a file if it is taken for a note. */
export const isRemark = (text: string): boolean =>
  text.length <= LONGEST_REMARK && firstParagraph(text) === text.trim() && !hasStructure(text)

/** How a reply begins, past its title. One that goes on to headings, tables or code is a document, and gives nothing. */
function openingOf(text: string): string {
  const body = text.replace(/^#.*\n+/, '')
  return hasStructure(body) ? '' : body.slice(0, LONGEST_REMARK)
}

/** "I have changed the poem", or an apology. */
export const tellsOfWork = (text: string): boolean => TELLS_OF_WORK.test(firstParagraph(openingOf(text)))

/** "I have created report.docx", where that is this file. */
export const claimsFile = (text: string, path: string): boolean =>
  claimedFiles(openingOf(text)).some((claimed) => nameOf(claimed) === nameOf(path).split(' ').at(-1))

/** Whether the text opens by speaking of a file, as a note would in any language. */
export function speaksOfFile(text: string, paths: string[]): boolean {
  const opening = firstParagraph(openingOf(text))
  return TELLS_OF_FILE.test(opening) || paths.some((path) => opening.includes(posix.basename(path)))
}

/** A text that opens as the document does and keeps half of its words is that document with changes. */
export function isNewVersion(text: string, document: string): boolean {
  const [now, before] = [wordsOf(text), wordsOf(document)]
  const opensAlike = now[0] === before[0] || (text.startsWith('#') && document.startsWith('#'))
  const words = new Set(now)
  const kept = Math.min(now.length, before.filter((word) => words.has(word)).length)
  // A note can share half of a very short document's words by chance.
  const isSure = kept >= MANY_WORDS || !tellsOfWork(text) || tellsOfWork(document)
  return text.trim() !== document.trim() && opensAlike && isSure && kept * 2 >= before.length
}

/**
 * How likely it is that a reply only speaks of the document that it would replace. Apart from English accounts of work,
 * this goes by form, so it holds in every language.
 */
export function noteLikelihood(text: string, document: string): 'none' | 'possible' | 'likely' {
  if (text.trim() === document.trim() || isNewVersion(text, document)) return 'none'
  const isOneLine = (some: string): boolean => isRemark(some) && !some.trim().includes('\n')
  const isShortProse = !hasStructure(text) && text.length <= LONGEST_REMARK * 2
  const hasLostForm = hasStructure(document) ? isShortProse : isOneLine(text) && !isOneLine(document)
  if (hasLostForm || tellsOfWork(text)) return 'likely'
  return !hasStructure(text) && wordsOf(document).length > FEW_WORDS ? 'possible' : 'none'
}

/** Models like to wrap a whole file in a code fence. In prose, only a fence marked as Markdown is such a wrapping. */
export function fileText(reply: string, path: string): string {
  const [, language, body] = /^```([\w+-]*)[ \t]*\r?\n([^]*?)\r?\n```$/.exec(reply) ?? []
  if (body === undefined) return reply
  if (isWrittenAsProse(path)) return /^(md|markdown)$/i.test(language ?? '') ? body : reply
  return /^```/m.test(body) ? reply : body
}
