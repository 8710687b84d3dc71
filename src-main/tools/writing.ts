// What the tools that write files share.
import { count } from '../contract/format.ts'
import { pageNoun } from '../documents/render/paged.ts'
import type { WriteReport } from '../documents/types.ts'
import type { FileWrite } from '../workspace/types.ts'
import { authorOf, type ToolContext } from './tool.ts'

export function target(path: string, context: ToolContext): Omit<FileWrite, 'content'> {
  const { projectId, callKey, writes } = context
  return { projectId, path, author: authorOf(context), once: callKey, scratch: writes === 'scratch' }
}

/** Tells the author how long the real file is, and what in it needs mending. */
export function afterWrite(done: string, path: string, { pages, room, remarks }: WriteReport): string {
  const length = pages === undefined ? '' : ` It has ${count(pages, pageNoun(path))}.`
  const left = room ? ` Room left on each: ${room.map((percent) => `${percent}%`).join(', ')}.` : ''
  return [done + length + left, ...remarks].join('\n')
}
