import type { PlanTask } from '../../src-main/contract/plan-file.ts'

/** `planOf({ a: [], b: ['a'], c: { dependsOn: ['b'], gate: 'Good?' } })` */
export function planOf(tasks: Record<string, string[] | Partial<PlanTask>>) {
  return {
    title: 'Test plan',
    tasks: Object.entries(tasks).map(([key, task]) => ({
      key,
      instructions: `Do ${key}.`,
      ...(Array.isArray(task) ? { dependsOn: task } : task),
    })),
  }
}

/** A fast, seeded source of numbers in [0, 1). */
export function seededRandom(seed: number): () => number {
  let state = seed
  return () => {
    state = (state + 0x9e3779b9) | 0
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32
  }
}
