import type { Preset } from '../../src-main/contract/presets.ts'
import { type ModelCall, type Script, useTool } from './model-server.ts'

export const speaker = ({ system }: ModelCall) => /^Your name is (.*?)\. Your role/m.exec(system)?.[1] ?? ''

/** The tool results since the turn's opening message. */
export function turnResults({ body: { messages } }: ModelCall): string[] {
  const since = messages.slice(messages.findLastIndex(({ role }: any) => role === 'user'))
  return since.filter(({ role }: any) => role === 'tool').map(({ content }: any) => content)
}

export const handoff = (input: object) => useTool('project_handoff', input)
export const delegate = (to: string, more: object = {}) =>
  handoff({ action: 'delegate', to, task: `A task for ${to}`, wait: true, ...more })

/** One script for each agent, by name. The others just say that they are done. */
export const byAgent =
  (scripts: Record<string, Script>): Script =>
  (call) =>
    scripts[speaker(call)]?.(call) ?? `${speaker(call)} is done.`

/** In each turn, makes these calls one after the other, and then replies with their results. */
export const steps =
  (...calls: ReturnType<typeof useTool>[]): Script =>
  (call) =>
    calls[turnResults(call).length] ?? turnResults(call).join('\n')

export const teamOf = (...names: string[]): Preset => ({
  name: 'Test team',
  agents: names.map((name) => ({ key: name, name, role: `${name}'s role`, systemPrompt: '', color: '#5b6ee1' })),
})

/** The starter team passing one request through all of its members. */
export const starterScript = byAgent({
  Coordinator(call) {
    const results = turnResults(call).map((result) => result.split('\n').at(-1))
    const next = ['Planner', 'Software Engineer', 'Tester'][results.length]
    return next ? delegate(next, { context: results.at(-1) }) : `All done. ${results.at(-1)}`
  },
  Planner: () => 'Plan: write greeting.txt.',
  'Software Engineer': (call) =>
    turnResults(call).length > 0
      ? 'Wrote the file.'
      : useTool('files_write', { path: 'greeting.txt', content: 'Hello' }),
  Tester: (call) =>
    turnResults(call).length > 0
      ? `The file says: ${call.last.trim()}`
      : useTool('files_read', { path: 'greeting.txt' }),
})
