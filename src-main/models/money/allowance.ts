/** Few replies need more, so a call waits for this much, and others can run beside it. */
export const USUAL_OUTPUT = 8192
/** A long report and the thinking before it. */
export const LONG_OUTPUT = 32_768
/** Less than this would pay for the prompt and get little back. */
const LEAST_OUTPUT = 1024

export interface OutputNeed {
  /** What the model and its context allow. */
  most: number
  /** Set after a reply was cut off. The call then takes all that it can get, and needs at least this. */
  least: number | undefined
  /** No other call of the project is in flight, so waiting would free nothing. */
  isAlone: boolean
}

/**
 * The output limit of a call. `buys` gives the output tokens that a share of what the budget leaves would pay for.
 * The result can be more than the budget leaves, and the call is then short.
 */
export function outputAllowance({ most, least, isAlone }: OutputNeed, buys: (share: number) => number): number {
  const all = buys(1)
  if (least !== undefined) return Math.min(most, Math.max(least, all))
  if (isAlone && all >= LEAST_OUTPUT && all < USUAL_OUTPUT) return Math.min(most, all)
  // A reservation of everything would make the project's other calls wait for this one.
  return Math.min(most, Math.max(USUAL_OUTPUT, Math.min(LONG_OUTPUT, buys(1 / 2)), buys(1 / 8)))
}
