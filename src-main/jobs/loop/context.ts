import { clip } from '../../contract/format.ts'
import { likelyPictureTokens, picturesIn } from '../../models/pictures.ts'
import type { Message as ModelMessage } from '../../models/types.ts'
import { fairShares } from '../../prompts/fair-share.ts'
import type { KeptPicture } from '../tables.ts'
import { callsOf, type Stored, textOf, type ToolCall } from './journal.ts'

// What the model sees of a journal. Sizes are UTF-8 bytes, which follow tokens across scripts better than characters do.

type Message = ModelMessage<KeptPicture>

/** Prose runs at about four bytes a token, and tables and code at fewer. */
export const BYTES_PER_TOKEN = 3
const MESSAGE_OVERHEAD = 30
const CUT_MARK = '\n[Cut here to fit the context. Ask for this part again to get it in smaller pages.]'

function textSize(message: Message | Stored): number {
  if (message.role === 'started') return 0
  return (
    MESSAGE_OVERHEAD + Buffer.byteLength(message.role === 'assistant' ? JSON.stringify(message.parts) : message.text)
  )
}

const pictureSize = (message: Message | Stored): number =>
  picturesIn<KeptPicture>(message).reduce((sum, picture) => sum + likelyPictureTokens(picture) * BYTES_PER_TOKEN, 0)

const sizeOf = (message: Message | Stored): number => textSize(message) + pictureSize(message)

export const totalSize = (messages: (Message | Stored)[]): number =>
  messages.reduce((sum, message) => sum + sizeOf(message), 0)

/** The last notes, and the entries that they do not cover. */
export function uncovered(entries: Stored[]): { notes: Stored<'notes'> | undefined; rest: Stored[] } {
  const notes = entries.findLast((entry) => entry.role === 'notes')
  return { notes, rest: entries.filter((entry) => entry.role !== 'notes' && entry.at > (notes?.through ?? 0)) }
}

/** The job's opening message stays in view even when notes cover it. */
export function toMessages(entries: Stored[], opening: Stored<'user'>): Message[] {
  const { notes, rest } = uncovered(entries)
  const messages: Message[] = []
  if (notes) {
    const text = `# Running notes on what came before\n\n${notes.text}`
    const isPinned = opening.at <= notes.through
    messages.push(
      isPinned
        ? { role: 'user', text: `${opening.text}\n\n${text}`, pictures: opening.pictures }
        : { role: 'user', text },
    )
  }
  // A job that was stopped can leave calls without results, which providers refuse.
  let unanswered: ToolCall[] = []
  for (const entry of rest) {
    if (entry.role === 'tool') {
      unanswered.shift()
      messages.push(entry)
    } else if (entry.role === 'user' || entry.role === 'assistant') {
      for (const { id, name } of unanswered) {
        messages.push({
          role: 'tool',
          id,
          name,
          text: 'The job was stopped before this call gave a result.',
          failed: true,
        })
      }
      unanswered = entry.role === 'assistant' ? callsOf(entry) : []
      messages.push(entry.role === 'user' || unanswered.length > 0 ? entry : withoutCalls(entry))
    }
  }
  return messages
}

function withoutCalls({ parts }: Stored<'assistant'>): Message {
  const kept = parts.filter((part) => part.type !== 'call')
  return { role: 'assistant', parts: textOf(kept) ? kept : [{ type: 'text', text: '(no reply)' }] }
}

/**
 * The oldest entries, to be replaced by notes: whole exchanges, never the last one, no more than one request can hold,
 * and enough that the next turns fit without another round. Empty when there is nothing to gain.
 */
export function toCondense(rest: Stored[], opening: Stored<'user'>, room: number): Stored[] {
  const total = totalSize(rest)
  let [end, size] = [0, 0]
  for (const [index, entry] of rest.entries()) {
    const startsExchange = entry.role === 'assistant' || (entry.role === 'user' && !entry.nudge)
    const gains = index > (rest[0]?.at === opening.at ? 1 : 0)
    if (startsExchange && gains) {
      if (end > 0 && size > room) break
      end = index
      if (total - size <= room / 3) break
    }
    size += sizeOf(entry)
  }
  return rest.slice(0, end)
}

/** The last resort, when one exchange alone is too large: cuts the longest messages. */
export function squeeze(messages: Message[], room: number): Message[] {
  const shares = fairShares(
    messages.map(textSize),
    messages.reduce((left, message) => left - pictureSize(message), room),
  )
  return messages.map((message, index) => {
    const share = shares[index] ?? 0
    if (share >= textSize(message)) return message
    if (message.role !== 'assistant') return { ...message, text: cutToBytes(message.text, share - 150) + CUT_MARK }
    const each = share / message.parts.length / 2
    const parts = message.parts.map((part) => {
      if (part.type !== 'call') return part.meta ? part : { ...part, text: cutToBytes(part.text, each) }
      const input = JSON.stringify(part.input)
      return input.length > each ? { ...part, input: { shortened: cutToBytes(input, each) } } : part
    })
    return { role: 'assistant', parts }
  })
}

export function cutToBytes(text: string, bytes: number): string {
  const size = Buffer.byteLength(text)
  return size <= bytes ? text : clip(text, Math.max(1, Math.floor((text.length * bytes) / size)))
}
