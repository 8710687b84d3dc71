import { expect, test } from 'vitest'
import { changeAgent, findFault, removeAgent, startEditing, toPreset } from './edits.ts'

const agent = (key: string, supervisorKey?: string) => ({
  key,
  name: key,
  role: key,
  systemPrompt: '',
  color: '#112233',
  supervisorKey,
})
const preset = {
  name: 'Team',
  agents: [agent('editor'), agent('writer', 'editor')],
  plan: { tasks: [{ key: 'draft', instructions: 'Write.', role: 'Writer' }] },
}

test('a task follows its agent while the role is retyped, also through a colleague’s', () => {
  const clashing = changeAgent(startEditing(preset), 'writer', { role: 'Editor' })
  expect(findFault(clashing)).toMatchObject({ pane: 'agent:writer' })
  const retyped = changeAgent(clashing, 'writer', { role: 'Editorial writer' })
  expect(findFault(retyped)).toBeUndefined()
  expect(toPreset(retyped).plan!.tasks[0]!.role).toBe('Editorial writer')
})

test('removing an agent detaches its reports', () => {
  expect(toPreset(removeAgent(startEditing(preset), 'editor')).agents).toEqual([agent('writer')])
})
