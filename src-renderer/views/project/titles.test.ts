import { expect, test } from 'vitest'
import { titlesSoFar } from './titles.ts'

test("a half-written plan gives its tasks' finished titles, without the project's", () => {
  const reply = '{"title": "Project", "tasks": [{"key": "a", "title": "Read \\"Q3\\""}, {"key": "b", "title": "Wri'
  expect(titlesSoFar(reply)).toEqual(['Read "Q3"'])
  expect(titlesSoFar('Let me think')).toEqual([])
})
