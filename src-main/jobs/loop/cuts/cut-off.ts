import type { ModelReply } from '../../../models/types.ts'
import { parseJson } from '../../../net/http.ts'
import type { Tool } from '../../../tools/tool.ts'
import type { Cut, Entry } from '../../tables.ts'
import type { Conduct } from '../conduct.ts'
import { callsOf, type Stored, textOf, type ToolCall } from '../journal.ts'
import { lastWholeReply, startsOver } from './continuation.ts'

// A reply that the output limit cut off is paid for. So all of it that is usable is kept, and the next request differs:
// it goes on from there, has more room, or asks for less thinking. When none of these is left, the job fails.

/** How often one text may be cut off. A small model that writes on and on has lost its way. */
const MOST_PIECES = { usual: 8, small: 3 }
const WRITE_IN_PARTS = new Set(['files_write', 'files_append'])
const FINISH_A_FILE = new Set([...WRITE_IN_PARTS, 'files_edit'])
const APPEND_THE_REST = 'Add the rest with files_append, from exactly where it ends.'
const QUOTED_END = /\S[^]{0,79}$/u

/** The journal's entry for a reply. Of one that was cut off, only calls that can be run are kept. */
export function toEntry({ parts, finish, outgrew }: ModelReply, tools: Tool[]): Entry {
  if (finish !== 'length') return { role: 'assistant', parts, finish }
  const last = parts.findLast((part) => part.type === 'call')
  if (!last) return { role: 'assistant', parts, finish, cut: { kept: textOf(parts) ? 'text' : 'nothing', outgrew } }
  const begun = firstPart(last, tools)
  const usable = parts.flatMap((part) => (part === last ? (begun ?? []) : part))
  const kept = usable.some(({ type }) => type === 'call') ? 'calls' : 'nothing'
  const call = { name: last.name, isBegun: begun !== undefined }
  return { role: 'assistant', parts: usable, finish, cut: { kept, outgrew, call } }
}

/** A call that was cut off inside a file's content, shortened to its last whole line. */
function firstPart(call: ToolCall, tools: Tool[]): ToolCall | undefined {
  const tool = tools.find(({ name }) => name === call.name)
  if (!tool || !WRITE_IN_PARTS.has(tool.name) || typeof call.input !== 'string') return undefined
  // The cut may fall inside an escape, which is at most six characters long.
  for (let dropped = 0; dropped < 6; dropped++) {
    const closed = `${call.input.slice(0, call.input.length - dropped)}"}`
    // A call that the model wrote as text has its arguments one level down.
    const input = (parseJson(closed) ?? (parseJson(`${closed}}`) as { arguments?: unknown } | undefined)?.arguments) as
      | Record<string, unknown>
      | undefined
    if (!input) continue
    const [field, text] = Object.entries(input).at(-1) ?? []
    if (field !== 'content' || typeof text !== 'string') return undefined
    const content = text.slice(0, text.lastIndexOf('\n') + 1 || text.lastIndexOf(' ') + 1)
    const shortened = { ...input, content }
    return content.trim() && tool.input.safeParse(shortened).success ? { ...call, input: shortened } : undefined
  }
  return undefined
}

const repliesIn = (journal: Stored[]): Stored<'assistant'>[] => journal.filter((entry) => entry.role === 'assistant')

/** Replies from before `cut` was journalled kept nothing. */
const cutOf = (reply: Stored<'assistant'> | undefined): Cut | undefined =>
  reply?.finish === 'length' ? (reply.cut ?? { kept: 'nothing' }) : undefined

function writtenIn(reply: Stored<'assistant'>): string {
  const calls = callsOf(reply).map(({ name, input }) => [name, input])
  return calls.length > 0 ? JSON.stringify(calls) : textOf(reply.parts)
}

/** Before a request that follows a cut: what the model is told, or why the job must stop. */
export function afterCut(journal: Stored[], isSmall: boolean): Conduct {
  const replies = repliesIn(journal)
  const last = replies.at(-1)
  const cut = cutOf(last)
  if (!last || !cut) return undefined
  if (journal.slice(journal.lastIndexOf(last)).some((entry) => entry.role === 'user' && entry.nudge === 'cut'))
    return undefined

  const inARow = replies.slice(replies.findLastIndex((reply) => !cutOf(reply)) + 1, -1)
  const isWasted = (reply: Stored<'assistant'>): boolean => cutOf(reply)?.kept === 'nothing' && !reply.cut?.outgrew
  const repeats = inARow.some(
    (earlier) =>
      !earlier.cut?.outgrew &&
      (cut.kept === 'nothing'
        ? isWasted(earlier)
        : earlier.cut?.kept === cut.kept && startsOver(writtenIn(earlier), writtenIn(last))),
  )
  const pieces = inARow.filter((reply) => reply.cut?.kept === 'text').length + 1
  if ((repeats && !cut.outgrew) || (cut.kept === 'text' && pieces >= MOST_PIECES[isSmall ? 'small' : 'usual'])) {
    return {
      stop: "The reply kept being cut off at the model's length limit. Ask for less in one task, or choose another model.",
    }
  }
  return {
    nudge: { role: 'user', nudge: 'cut', text: `Your reply was cut off by the length limit. ${advice(journal, cut)}` },
  }
}

function advice(journal: Stored[], { outgrew, call }: Cut): string {
  if (call?.isBegun && hasHalfFile(journal))
    return `Your last ${call.name} call shows the part that arrived. ${APPEND_THE_REST}`
  if (call) {
    const how = outgrew ? 'There is more room now, so make it again.' : 'Do its work in several shorter calls.'
    return `Your last call, to ${call.name}, was incomplete and had no effect. ${how}`
  }
  const end = QUOTED_END.exec(textOf(lastWholeReply(journal)?.parts ?? []).slice(-200))?.[0]
  if (end)
    return `Do not start over, and add no remark. Begin with these last words of it, exactly, and go on from there:\n\n${end}`
  return outgrew ? 'There is more room now.' : 'Think only briefly, and write anything long in parts.'
}

/** Whether the first part of a file has been written from a cut-off call, and nothing has been added since. */
function hasHalfFile(journal: Stored[]): boolean {
  const begun = journal.findLast((entry) => entry.role === 'assistant' && entry.cut?.call?.isBegun)
  if (begun?.role !== 'assistant') return false
  const results = journal.slice(journal.indexOf(begun)).filter((entry) => entry.role === 'tool')
  const [first, ...later] = results.slice(callsOf(begun).length - 1)
  return first?.failed === false && !later.some(({ name, failed }) => !failed && FINISH_A_FILE.has(name))
}

/** A correction for a final reply that leaves a file half written. */
export function unfinishedFile(journal: Stored[]): string | undefined {
  return hasHalfFile(journal) ? `The file that was cut off has not been finished.\n${APPEND_THE_REST}` : undefined
}

interface NextRequest {
  leastOutput: number | undefined
  /** The reply goes on with a text, which a schema would force to start over. */
  continuesText: boolean
  /** The model has used all the room that it has on thinking. */
  thinksLess: boolean
}

/** How the cuts so far change the next request. */
export function nextRequest(journal: Stored[]): NextRequest {
  const replies = repliesIn(journal)
  const cut = replies.at(-1)?.cut
  const isLost = cut?.kept === 'nothing' || cut?.call?.isBegun === false
  return {
    leastOutput: cut?.outgrew && cut.outgrew * (isLost ? 2 : 1),
    continuesText: cut !== undefined && !cut.call && textOf(lastWholeReply(journal)?.parts ?? []) !== '',
    thinksLess: replies.some(({ cut }) => cut?.kept === 'nothing' && !cut.call && !cut.outgrew),
  }
}
