import { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import { listDirections } from '../../projects/directions.ts'
import { readBrief } from '../../projects/projects.ts'
import { describeDirection } from '../../prompts/directions.ts'
import { joinSections } from '../../prompts/sections.ts'
import type { Store } from '../../store/store.ts'
import { page, pageOffset } from '../../tools/page.ts'
import { defineTool, type Tool, type ToolContext } from '../../tools/tool.ts'
import { directDependencies, findTask, getTask, isCleared, loadGraph } from '../tasks.ts'

export function taskOutputTool(store: Store): Tool {
  function read(key: string, { projectId, taskKey }: ToolContext): string {
    const task = findTask(store, { projectId, key })
    // What stands at a gate is not yet for other tasks to build on.
    if (task && (isCleared(task) || key === taskKey)) return task.output ?? ''
    if (!task && key === 'brief') return readBrief(store, projectId).brief
    if (!task && key === 'directions') return listDirections(store, projectId).map(describeDirection).join('\n')
    const dependencies = taskKey === null ? [] : directDependencies(store, { projectId, key: taskKey })
    if (!task && key === '*') {
      const tasks = dependencies.map((dependency) => getTask(store, { projectId, key: dependency }))
      return joinSections(...tasks.map(({ title, output }) => `## ${title}\n\n${output}`))
    }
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
    run: ({ task, offset }, context) => ({ text: page(read(task, context), offset ?? 0, context.pageChars) }),
  })
}
