import type { Plan } from '../../contract/plan-file.ts'
import type { Preset } from '../../contract/presets.ts'

/** What a generator keeps of a project. */
export interface Template {
  plan: Plan
  team?: Preset
}

/** Rewrites each text that a model or the user will read. The names of outputs and `each` patterns stay. */
export function rewriteTexts({ plan, team }: Template, rewrite: (text: string) => string): Template {
  const rewriteAll = (texts: string[] | undefined): string[] | undefined => texts?.map(rewrite)
  return {
    plan: {
      ...plan,
      title: plan.title && rewrite(plan.title),
      brief: plan.brief && rewrite(plan.brief),
      tasks: plan.tasks.map(({ checks, ...task }) => ({
        ...task,
        title: task.title && rewrite(task.title),
        role: task.role && rewrite(task.role),
        instructions: rewrite(task.instructions),
        gate: task.gate && rewrite(task.gate),
        checks: checks && { ...checks, headings: rewriteAll(checks.headings), phrases: rewriteAll(checks.phrases) },
      })),
    },
    team: team && {
      ...team,
      agents: team.agents.map((agent) => ({
        ...agent,
        name: rewrite(agent.name),
        role: rewrite(agent.role),
        systemPrompt: rewrite(agent.systemPrompt),
      })),
    },
  }
}
