import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listDirections } from '../src-main/projects/directions.ts'
import { openStore } from '../src-main/store/open.ts'
import { tempFolder } from '../tests/support/core.ts'
import { migrations } from './index.ts'

test('what the user said before there were directions becomes directions, in order', async () => {
  const file = join(tempFolder(), 'muster.db')
  const { sqlite } = await openStore(file, migrations.slice(0, 10))
  sqlite.exec(`
    insert into projects (id, title, budgetUsd, tokenCap, concurrency, createdAt) values ('p', 'P', 1, 1, 1, 0);
    insert into signals (id, projectId, kind, status, question, detail, taskKey, answer, createdAt) values
      ('1', 'p', 'question', 'answered', 'Which?', '{}', null, '{"action":"done","note":"Euros"}', 1),
      ('2', 'p', 'decision', 'answered', 'Good?', '{}', 'a', '{"action":"approve","note":"Be kind"}', 3),
      ('3', 'p', 'decision', 'answered', 'Good?', '{}', 'a', '{"action":"approve"}', 4);
    insert into trace (projectId, at, type, text, failed) values
      ('p', 2, 'message', 'You asked for changes to a.md.\n\nShorter', 0),
      ('p', 3, 'message', 'You asked for changes to "A".\n\nIts Signal has this one', 0)`)
  sqlite.close()
  const store = await openStore(file)
  onTestFinished(() => void store.sqlite.close())
  expect(listDirections(store, 'p')).toMatchObject([
    { kind: 'answer', about: 'Which?', text: 'Euros' },
    { kind: 'change', about: 'a.md', text: 'Shorter' },
    { kind: 'note', about: 'the task "a"', text: 'Be kind' },
  ])
})
