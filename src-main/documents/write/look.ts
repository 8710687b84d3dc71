import { contrast, distance, mix } from '../../contract/color.ts'
import type { LookStyle, Paper } from '../../contract/look.ts'
import type { Tone } from './markdown/blocks.ts'
import type { Picture } from './pictures.ts'

/** What every writer draws with. Colours are `#rrggbb`. */
export interface Theme {
  /** As it was chosen, so it may be pale: use it for shapes, and `heading` for text and behind white text. */
  accent: string
  heading: string
  ink: string
  muted: string
  link: string
  rule: string
  tint: string
  /** For the series of a chart. */
  series: string[]
  tones: Record<Tone, string>
  font: string
  headingFont: string
  paper: Paper
  logo?: Picture
  /** The user's own file, in the format that is being written. */
  template?: Uint8Array
}

declare global {
  namespace Intl {
    interface Locale {
      getTimeZones: () => string[] | undefined
    }
  }
}

const ACCENT = '#1f4e79'
const SERIES = '#e08a2e #2f9e8f #c9566b #8467c9 #7a8699 #b3a125 #45a9d6 #96603f #6aa84f #d67fb8 #2c4a85'.split(' ')
const LETTER_REGIONS = new Set('US CA MX PR PH CL CO VE CR GT PA DO SV NI BZ'.split(' '))

export function themeOf({ accent = ACCENT, secondary, font = 'Calibri', headingFont, paper }: LookStyle): Theme {
  const heading = readable(accent)
  const others = SERIES.filter((other) => ![accent, secondary].some((own) => own && distance(own, other) < 70))
  return {
    accent,
    heading,
    ink: '#1f2430',
    muted: '#5a6372',
    link: heading,
    rule: '#d0d5dd',
    tint: mix(accent, '#ffffff', 0.93),
    series: [accent, ...(secondary ? [secondary] : []), ...others],
    tones: { note: heading, important: heading, tip: '#1e7a52', warning: '#a85a00', caution: '#b42318' },
    font,
    headingFont: headingFont ?? font,
    paper: paper ?? paperOf(Intl.DateTimeFormat().resolvedOptions()),
  }
}

/** The time zone has a say, because computers all over the world are set to American English. */
export function paperOf({ locale, timeZone }: { locale: string; timeZone: string }): Paper {
  const isIn = (region: string): boolean => (new Intl.Locale('und', { region }).getTimeZones() ?? []).includes(timeZone)
  if (/^(?!Etc)\w+\//.test(timeZone)) return [...LETTER_REGIONS].some(isIn) ? 'letter' : 'a4'
  return LETTER_REGIONS.has(new Intl.Locale(locale).region ?? '') ? 'letter' : 'a4'
}

/** Darkens a colour until text in it reads well on white. */
function readable(color: string): string {
  return contrast(color, '#ffffff') < 5 ? readable(mix(color, '#000000', 0.06)) : color
}
