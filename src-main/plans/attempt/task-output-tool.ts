import { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import { listDirections } from '../../projects/directions.ts'
import { readBrief } from '../../projects/projects.ts'
import { describeDirection } from '../../prompts/directions.ts'
import { page, pageEnd, pageOffset } from '../../tools/page.ts'
import { authorOf, defineTool, type Tool, type ToolContext } from '../../tools/tool.ts'
import { hasSkippedResults, noteResults } from '../delivery/reading.ts'
import type { PlanServices } from '../services.ts'
import { directDependencies, findTask, getTask, isCleared, loadGraph } from '../tasks.ts'

const GAP = '\n\n'

export function taskOutputTool(services: PlanServices): Tool {
  const { store } = services
  const sectionsOf = (projectId: string, keys: string[]): string[] =>
    keys.map((key) => getTask(store, { projectId, key })).map(({ title, output }) => `## ${title}${GAP}${output}`)

  /** Notes the results that end between these offsets, for the receipt. */
  function noteShown(key: string, text: string, [from, to]: [number, number], context: ToolContext): void {
    const { projectId, taskKey } = context
    if (taskKey === null || !hasSkippedResults(services, context)) return
    const keys = directDependencies(store, { projectId, key: taskKey })
    let end = -GAP.length
    const ends =
      key === '*' ? sectionsOf(projectId, keys).map(({ length }) => (end += length + GAP.length)) : [text.length]
    const seen = (key === '*' ? keys : [key]).filter(
      (_, index) => from < (ends[index] ?? 0) && (ends[index] ?? 0) <= to,
    )
    noteResults(services, projectId, authorOf(context), { keys, seen: new Set(seen) })
  }

  function read(key: string, { projectId, taskKey }: ToolContext): string {
    const task = findTask(store, { projectId, key })
    // What stands at a gate is not yet for other tasks to build on.
    if (task && (isCleared(task) || key === taskKey)) return task.output ?? ''
    if (!task && key === 'brief') return readBrief(store, projectId).brief
    if (!task && key === 'directions') return listDirections(store, projectId).map(describeDirection).join('\n')
    const dependencies = taskKey === null ? [] : directDependencies(store, { projectId, key: taskKey })
    if (!task && key === '*') return sectionsOf(projectId, dependencies).join(GAP)
    const cleared =
      taskKey === null
        ? loadGraph(store, projectId)
            .filter(isCleared)
            .map((t) => t.key)
        : dependencies
    const cause = task ? `The task "${key}" has no finished result yet.` : `There is no task "${key}".`
    const next = cleared.length > 0 ? `You can read: ${cleared.slice(0, 50).join(', ')}.` : 'Do the work yourself.'
    throw new MusterError('not_found', cause, next)
  }

  return defineTool({
    name: 'task_output',
    description:
      "Reads the full result of an earlier task, by the task's key, from a character offset. Only for a result that is marked as cut.",
    input: z.object({ task: z.string(), offset: pageOffset }),
    effect: 'read',
    describe: ({ task }) => (task === '*' ? 'Read the results of earlier tasks' : `Read the result of ${task}`),
    run({ task, offset = 0 }, context) {
      const text = read(task, context)
      noteShown(task, text, [offset, pageEnd(text, offset, context.pageChars)], context)
      return { text: page(text, offset, context.pageChars) }
    },
  })
}
