import { z } from 'zod'
import { ME } from '../../contract/crews.ts'
import { explain, MusterError } from '../../contract/errors.ts'
import { clip, count, oneLine } from '../../contract/format.ts'
import { matchKey } from '../../contract/names.ts'
import type { Plan } from '../../contract/plan-file.ts'
import { activeAgents } from '../../crews/agents.ts'
import { crewSeats } from '../../crews/directory/groups.ts'
import { pagedFormatOf } from '../../documents/render/paged.ts'
import { readJson } from '../../jobs/loop/json-reply.ts'
import type { Job, JobKind, Judgement } from '../../jobs/types.ts'
import { userWords } from '../../memory/notes.ts'
import { listPlaybooks } from '../../memory/playbooks.ts'
import { projectRow, readBrief, updateProject } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { directionsSection } from '../../prompts/directions.ts'
import { playbooksSection } from '../../prompts/playbooks.ts'
import { joinSections, listSome } from '../../prompts/sections.ts'
import { planGrammar } from '../../prompts/small-models.ts'
import { projectModel } from '../attempt/task-job.ts'
import { failRevision, finishRevision } from '../changes/revision.ts'
import { expandTasks, type NewTask } from '../format/expand.ts'
import { writableName } from '../format/output-names.ts'
import { checkPlan, parsePlan, reachesOutside } from '../format/plan-file.ts'
import { failRun } from '../run/ending.ts'
import { warningsOn } from '../run/preview.ts'
import { beginRun } from '../run/start.ts'
import { storePlan } from '../run/structure.ts'
import { moveProject } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import { toPlan } from '../task-views.ts'
import { loadGraph } from '../tasks.ts'
import { surveyFiles } from './file-survey.ts'
import { MOST_QUESTIONS, plannerOpening, plannerSchema, plannerSystem, tokensPerTask } from './planner-prompt.ts'

const UNREADABLE = "The model's reply was not a plan that Muster can read."

const withQuestions = z.looseObject({ questions: z.array(z.string().trim().min(1).max(4000)).catch([]) })

/** What a project is called until its plan names it. */
export function titleFromBrief(brief: string): string {
  return clip(oneLine(brief.trim().split('\n', 1)[0] ?? ''), 60)
}

export function adoptPlan(services: PlanServices, projectId: string, tasks: NewTask[]): void {
  const known = services.toolbox.skills().map(({ name }) => name)
  const spelt = (name: string): string =>
    known.includes(name) ? name : (known.find((other) => matchKey(other) === matchKey(name)) ?? name)
  storePlan(
    services,
    projectId,
    tasks.map((task) => ({ ...task, skills: task.skills?.map(spelt) })),
  )
  const detail = listSome(
    tasks.map(({ key, title }) => title ?? key),
    50,
  )
  trace(services.store, projectId, { type: 'plan', text: `Planned ${count(tasks.length, 'task')}.`, detail })
}

export function plannerJob(services: PlanServices): JobKind<'plan'> {
  const { store, workspace, toolbox } = services
  return {
    async run({ job, loop }) {
      const { projectId, input } = job
      const files = await workspace.list(projectId, 'inputs')
      const { brief, instructions } = readBrief(store, projectId)
      const model = projectModel(store, projectId)
      const skills = toolbox.skills(model)
      const limits = await services.models.limits(model)
      const survey = await surveyFiles(workspace, projectId, files)
      const taskTokens = tokensPerTask(limits.contextTokens)
      const choices = { brief, skills, files: files.map(({ path }) => path), mustSplit: survey.tokens > taskTokens }
      // A small model asks whenever it may.
      const mayAsk = input === null && !limits.isSmall
      return loop({
        model,
        system: joinSections(plannerSystem(skills, mayAsk), playbooksSection(listPlaybooks(store), 'planner')),
        opening: (room) =>
          plannerOpening(
            {
              brief,
              instructions: joinSections(instructions, directionsSection(userWords(store, projectId), room / 4)),
              survey,
              contextTokens: limits.contextTokens,
              roles: [
                ...new Set([...crewSeats(store, projectId), ...activeAgents(store, projectId)].map(({ role }) => role)),
              ],
              repo: toolbox.repo(projectId)?.guidance,
              revision: input ? { plan: toPlan(store, projectId), request: input.request } : undefined,
            },
            room,
          ),
        tools: [],
        schema: plannerSchema({
          hasFiles: files.length > 0,
          hasNumbers: input !== null || /\p{N}/u.test(brief),
          mayAsk,
        }),
        grammar: limits.isSmall && !input ? planGrammar(choices) : undefined,
        mode: 'ask',
        policy: 'changes',
        writes: 'scratch',
        quiet: true,
        accept: (reply, { hasAsked }) =>
          accept(services, job, reply, { mayAsk: mayAsk && !hasAsked, isSmall: limits.isSmall }),
      })
    },
    changed({ projectId, status, error, input }) {
      if (status !== 'error') return
      const cause = error === UNREADABLE ? `${error} Try again, or choose another model.` : error
      if (input) failRevision(services, projectId, input, cause ?? '')
      else failRun(store, projectId, `Planning failed. ${cause}`)
    },
  }
}

async function accept(
  services: PlanServices,
  { projectId, input }: Job<'plan'>,
  reply: string,
  { mayAsk, isSmall }: { mayAsk: boolean; isSmall: boolean },
): Promise<Judgement> {
  const { store, workspace } = services
  let plan: Plan
  let tasks: NewTask[]
  try {
    const { questions, ...written } = withQuestions.parse(readReply(reply))
    if (mayAsk && questions.length > 0) return { kind: 'ask', questions: questions.slice(0, MOST_QUESTIONS) }
    plan = checkPlan(withoutSlips(parsePlan(written), isSmall))
    tasks = await expandTasks(workspace, projectId, plan.tasks)
  } catch (error) {
    if (!(error instanceof MusterError)) throw error
    return { kind: 'again', message: `${explain(error)}\nReply with the whole plan, corrected, as one JSON object.` }
  }
  return {
    kind: 'completed',
    commit() {
      const planned = (): string =>
        JSON.stringify([toPlan(store, projectId).tasks, projectRow(store, projectId).tasksTotal])
      const before = input && planned()
      adoptPlan(services, projectId, tasks)
      // Throwing rolls the commit back, so the project is not left waiting for a Start that would run nothing.
      if (input && planned() === before) {
        throw new MusterError(
          'invalid',
          'The planner found nothing to change in the tasks.',
          'To correct their results, ask for changes.',
        )
      }
      // A plan that starts by itself is never previewed, so the trace has its warnings too.
      const open = loadGraph(store, projectId).filter(({ status }) => status !== 'done')
      for (const text of warningsOn(services, projectId, open))
        trace(store, projectId, { type: 'error', text, failed: false })
      const { title, autoStart } = projectRow(store, projectId)
      if (title === titleFromBrief(readBrief(store, projectId).brief))
        updateProject(store, projectId, { title: plan.title })
      if (input) finishRevision(store, projectId, input)
      else if (autoStart) beginRun(services, projectId)
      else moveProject(store, projectId, 'showPlan')
    },
  }
}

/** The user is shown only the first line of a refusal, so what is wrong with the JSON comes second, for the model. */
function readReply(reply: string): unknown {
  try {
    return readJson(reply)
  } catch (error) {
    throw new MusterError('invalid', `${UNREADABLE}\n${explain(error)}`)
  }
}

/**
 * Planners often name a file for every task, or limit the pages of a file that has none, or repeat the role as the
 * assignee. None of that is worth a second call.
 */
function withoutSlips(plan: Plan, isSmall: boolean): Plan {
  const inner = new Set(plan.tasks.flatMap(({ dependsOn = [] }) => dependsOn))
  const tasks = plan.tasks.map(({ output, assignee, ...task }) => {
    const isRole = assignee !== undefined && assignee !== ME && matchKey(assignee) === matchKey(task.role ?? '')
    const checks =
      task.checks && (pagedFormatOf(writableName(output ?? '')) ? task.checks : { ...task.checks, pages: undefined })
    return {
      ...task,
      checks,
      // A small model is not asked, and uses `each` before another task only to read.
      reuse: task.skills?.some(reachesOutside)
        ? undefined
        : (task.reuse ?? ((isSmall && !!task.each && inner.has(task.key)) || undefined)),
      output: inner.has(task.key) ? undefined : output,
      assignee: isRole ? undefined : assignee,
    }
  })
  return { ...plan, tasks }
}
