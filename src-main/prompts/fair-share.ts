/** Splits `total` so that no one gets more than they want, and what the modest leave goes evenly to the rest. */
export function fairShares(wants: number[], total: number): number[] {
  const shares = [...wants]
  let left = Math.max(total, 0)
  const modestFirst = [...wants.entries()].sort(([, a], [, b]) => a - b)
  for (const [place, [index, want]] of modestFirst.entries()) {
    left -= shares[index] = Math.min(want, Math.floor(left / (wants.length - place)))
  }
  return shares
}
