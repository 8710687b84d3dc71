import type { LookStyle } from '../contract/look.ts'

/** What a document is made from besides its Markdown. */
export interface Materials {
  style: LookStyle
  logo?: { name: string; bytes: Uint8Array }
  /** The look's template for the format that is being written. */
  template?: Uint8Array
  /** Those of `filesNamedIn` that exist. */
  files: Map<string, Uint8Array>
}

export const NO_MATERIALS: Materials = { style: {}, files: new Map() }

/** The paths that may be a picture, logo or template. It is quick enough for the main thread, which a parser is not. */
export function filesNamedIn(markdown: string): string[] {
  const pictures = markdown.matchAll(
    /!\[[^\]\n]{0,1000}\]\( *(?:<([^>\n]{1,1000})>|((?:[^\s()]|\([^\s()]*\)){1,1000}))/g,
  )
  const settings = markdown.slice(0, 10_000).matchAll(/^(?:logo|template): *["']?([^"'\r\n]*[^"'\s])/gim)
  return [...new Set([...pictures, ...settings].map(([, path, bare]) => path ?? bare ?? ''))]
}
