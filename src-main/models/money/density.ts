import type { PromptSize } from './cost.ts'

/** The shares of small letters, capitals, digits, spaces, other ASCII and other scripts in a text. */
type Mix = number[]

interface Sample {
  mix: Mix
  bytes: number
  tokens: number
}

/** Below this, a token for every byte wastes too little to matter. */
const LEAST_BYTES = 4000
const KEPT_SAMPLES = 32
/** Prose, tables, code and other languages are further apart than this. */
const SAME_MIX = 0.04
const MARGIN = 1.1
/** A count below this is a server's mistake, or that of a prompt that it cut. */
const FEWEST_TOKENS_PER_BYTE = 0.2

const CLASS_OF_ASCII = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[a-z]/, /[A-Z]/, /\d/, / /, /[^]/].findIndex((pattern) => pattern.test(String.fromCharCode(code))),
)

function mixOf(texts: string[]): Mix {
  const counts = new Uint32Array(6)
  let length = 0
  for (const text of texts) {
    length += text.length
    for (let at = 0; at < text.length; at++) (counts[CLASS_OF_ASCII[text.charCodeAt(at)] ?? 5] as number)++
  }
  return Array.from(counts, (count) => count / length)
}

const distance = (a: Mix, b: Mix): number => a.reduce((sum, share, at) => sum + Math.abs(share - (b[at] ?? 0)), 0)

/**
 * How many tokens one model has counted for which kind of text. A token for every byte is certain, but four times
 * too much for prose, and would leave much of a budget unused.
 */
export class Density {
  readonly #samples: Sample[] = []

  /** The most tokens that a prompt can have, and a function that takes the server's count of it. */
  bound({ atMost, counted, fresh }: PromptSize): { tokens: number; learn: (inputTokens: number) => void } {
    const { texts, bytes, mostForPictures } = fresh
    if (bytes < LEAST_BYTES) return { tokens: atMost, learn: () => {} }
    const mix = mixOf(texts)
    const overhead = atMost - counted - bytes - mostForPictures
    const bounds = this.#samples
      .filter((sample) => distance(sample.mix, mix) <= SAME_MIX)
      .map((sample) => {
        const scale = bytes / sample.bytes
        // The sample's count holds the template's overhead, which does not shrink with the text.
        return counted + mostForPictures + sample.tokens * scale * MARGIN + overhead * Math.max(0, 1 - scale)
      })
    return {
      tokens: bounds.length > 0 ? Math.min(atMost, Math.ceil(Math.max(...bounds))) : atMost,
      learn: (inputTokens) => {
        // The count does not tell the pictures' tokens from the text's.
        if (mostForPictures > 0) return
        const tokens = Math.max(inputTokens - counted, bytes * FEWEST_TOKENS_PER_BYTE)
        if (this.#samples.push({ mix, bytes, tokens }) > KEPT_SAMPLES) this.#samples.shift()
      },
    }
  }
}
