import { readFileSync } from 'node:fs'

export const load = JSON.parse(readFileSync(process.argv[2], 'utf8'))

// A peer may reach for more than its model, such as a tokenizer to download.
const realFetch = globalThis.fetch
globalThis.fetch = (target, options) => {
  const url = String(target.url ?? target)
  return url.startsWith(load.url) ? realFetch(target, options) : Promise.reject(new Error(`Refused: ${url}`))
}

const depth = new Map()
for (const { key, dependsOn } of load.tasks) depth.set(key, Math.max(-1, ...dependsOn.map((one) => depth.get(one))) + 1)

/** LangGraph's `StateGraph` and Mastra advance a graph in steps, each of which waits for all tasks of the one before. */
export const levels = [...Map.groupBy(load.tasks, ({ key }) => depth.get(key)).values()]
