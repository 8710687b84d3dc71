import type { Message, Picture, Sight } from './types.ts'

/** Families in which every current model sees, for servers that do not say. */
const SEEING_NAMES =
  /claude-(?!2|instant)|gemini|gpt-(4o|4\.1|[5-9])|\bo[34](?!-mini)\b|o4-mini|vl\b|vision|llava|pixtral/i
/** Above this number in one request, providers lower their limits on a picture's size. */
export const MOST_PICTURES = 20
/** Anthropic's figure, which is near what most models count. */
export const PIXELS_PER_TOKEN = 750

export function sightOf(model: string, sees: boolean | undefined): Sight {
  if (sees === undefined) return SEEING_NAMES.test(model) ? 'sees' : 'unknown'
  return sees ? 'sees' : 'blind'
}

export const likelyPictureTokens = ({ width, height }: Pick<Picture, 'width' | 'height'>): number =>
  Math.ceil((width * height) / PIXELS_PER_TOKEN)

/**
 * The most that a model counts for a picture of the size that Muster sends. Some enlarge or tile it, so its own size
 * sets no bound. GPT-4o mini counts 33 times the tokens of GPT-4o, so that a picture costs no less on it.
 */
export const mostPictureTokens = (model: string): number => (/4o-mini/i.test(model) ? 48_200 : 6500)

export const picturesIn = <Kind>(message: { role: string; pictures?: Kind[] }): Kind[] => message.pictures ?? []

const labelsOf = (pictures: { label: string }[]): string => pictures.map(({ label }) => label).join('; ')

export const cannotSee = (pictures: { label: string }[]): string =>
  `[You cannot see pictures, so this is not shown: ${labelsOf(pictures)}. Do not guess at it. Use the text that files_read gives, and say what you could not see.]`

export const leftOut = (pictures: { label: string }[]): string =>
  `[Left out to save room: ${labelsOf(pictures)}. Look again at what you still need, a few at a time.]`

/** Keeps the newest pictures that the model takes, and says in words that the others are missing. */
export function withinPictureLimit(messages: Message[], most: number): Message[] {
  let excess = messages.flatMap(picturesIn<Picture>).length - most
  if (excess <= 0) return messages
  return messages.map((message) => {
    if (message.role === 'assistant' || !message.pictures?.length || excess <= 0) return message
    const [dropped, pictures] = [message.pictures.slice(0, excess), message.pictures.slice(excess)]
    excess -= dropped.length
    return { ...message, pictures, text: `${message.text}\n${(most === 0 ? cannotSee : leftOut)(dropped)}` }
  })
}
