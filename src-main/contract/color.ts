/** Colours are written as `#rrggbb`. */
const channels = (color: string): number[] => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16))

/** `share` of `other` stirred into `color`. */
export function mix(color: string, other: string, share: number): string {
  const mixed = channels(color).map((level, at) => Math.round(level + ((channels(other)[at] ?? 0) - level) * share))
  return `#${mixed.map((level) => level.toString(16).padStart(2, '0')).join('')}`
}

/** The ratio that the accessibility guidelines define, from 1 to 21. */
export function contrast(color: string, other: string): number {
  const [one = 0, two = 0] = [color, other].map((each) => {
    const [red = 0, green = 0, blue = 0] = channels(each).map((level) =>
      level <= 10 ? level / 3295 : ((level / 255 + 0.055) / 1.055) ** 2.4,
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
  })
  return Math.max(one, two) / Math.min(one, two)
}

/** White, or near black where white would be hard to read. */
export const textOn = (fill: string): string => (contrast(fill, '#ffffff') >= 3 ? '#ffffff' : '#1f2430')

/** How far apart two colours are, from 0 to 442. */
export const distance = (color: string, other: string): number =>
  Math.hypot(...channels(color).map((level, at) => level - (channels(other)[at] ?? 0)))
