import { existsSync } from 'node:fs'
import { mkdir, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { explain } from '../../contract/errors.ts'
import { fitPicture } from '../../documents/documents.ts'
import type { Illustrated } from '../../documents/types.ts'
import {
  cannotSee,
  leftOut,
  likelyPictureTokens,
  MOST_PICTURES,
  picturesIn,
  PIXELS_PER_TOKEN,
} from '../../models/pictures.ts'
import type { Message, Picture, Sight } from '../../models/types.ts'
import { privateFolder } from '../../workspace/folder.ts'
import { hashOf } from '../../workspace/history/history.ts'
import type { KeptPicture } from '../tables.ts'
import type { Stored } from './journal.ts'

/** Providers shrink a larger picture themselves. */
const MOST_PIXELS = 1_150_000
/** Each request pays for a picture again, so it stays in view for this many replies only. */
const REPLIES_IN_VIEW = 4

export interface Kept {
  text: string
  pictures?: KeptPicture[]
}

export const picturesFolder = (home: string, projectId: string): string =>
  join(privateFolder(home, projectId), 'pictures')

/** Scales and stores a message's pictures. `tokens` is what all the pictures of a request may take. */
export async function keepPictures(
  folder: string,
  { text, pictures: sources = [] }: Illustrated,
  { sight, tokens }: { sight: Sight; tokens: number },
): Promise<Kept> {
  if (sources.length === 0) return { text }
  if (sight === 'blind') return { text: `${text}\n${cannotSee(sources)}` }
  await mkdir(folder, { recursive: true })
  const pixels = Math.min(MOST_PIXELS, (tokens / 2) * PIXELS_PER_TOKEN)
  const pictures: KeptPicture[] = []
  const lines = [text]
  for (const source of sources.slice(0, MOST_PICTURES)) {
    const fitted = await fitPicture(source, pixels).catch((error) => void lines.push(`[Not shown: ${explain(error)}]`))
    if (!fitted) continue
    const { bytes, format, width, height } = fitted
    const file = `${hashOf(Buffer.from(bytes))}.${format}`
    if (!existsSync(join(folder, file))) await writeFileAtomic(join(folder, file), Buffer.from(bytes))
    pictures.push({ label: source.label, file, mediaType: `image/${format}`, width, height })
  }
  if (sources.length > MOST_PICTURES) lines.push(leftOut(sources.slice(MOST_PICTURES)))
  return { text: lines.join('\n'), pictures }
}

/**
 * The entries with only the newest pictures that fit in `tokens`, and none that a later turn has shown anew. Those of
 * the job's opening do not grow old.
 */
export function withRecentPictures(entries: Stored[], opening: Stored, tokens: number): Stored[] {
  let [replies, left, places] = [0, tokens, MOST_PICTURES]
  const lastShown = new Map<string, number>()
  function isCurrent({ label }: KeptPicture): boolean {
    if (!lastShown.has(label)) lastShown.set(label, replies)
    return lastShown.get(label) === replies
  }
  function fits(picture: KeptPicture): boolean {
    left -= likelyPictureTokens(picture)
    return left >= 0 && places-- > 0
  }
  const newestFirst = entries.toReversed().map((entry) => {
    if (entry.role === 'assistant') replies++
    if (!('pictures' in entry) || !entry.pictures) return entry
    const isOpening = entry.at === opening.at
    const current = isOpening ? entry.pictures : entry.pictures.filter(isCurrent)
    const pictures = replies < REPLIES_IN_VIEW || isOpening ? current.filter(fits) : []
    const gone = current.slice(pictures.length)
    return { ...entry, pictures, text: gone.length > 0 ? `${entry.text}\n${leftOut(gone)}` : entry.text }
  })
  return newestFirst.reverse()
}

/**
 * Reads the pictures' bytes. One whose file is gone is left out, since the job can look at its source again.
 * A journal can come from an archive, so no name in it may lead out of the folder.
 */
export async function loadPictures(folder: string, messages: Message<KeptPicture>[]): Promise<Message[]> {
  const loaded: Message[] = []
  for (const message of messages) {
    if (message.role === 'assistant' || !message.pictures) {
      loaded.push(message as Message)
      continue
    }
    const pictures: Picture[] = []
    let { text } = message
    for (const picture of message.pictures) {
      const base64 = await readFile(join(folder, basename(picture.file)), 'base64').catch(() => undefined)
      if (base64) pictures.push({ ...picture, base64 })
      else text += `\n${leftOut([picture])}`
    }
    loaded.push({ ...message, text, pictures })
  }
  return loaded
}

export const filesOf = (messages: (Message<KeptPicture> | Stored)[]): string[] =>
  messages.flatMap(picturesIn<KeptPicture>).map(({ file }) => file)
