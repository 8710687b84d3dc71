import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { testTools } from '../../../tests/support/tools.ts'

test("Muster's database and keys cannot be attached, while the user's files in the data folder can", async () => {
  const { home, workspace, projectId } = await testTools()
  writeFiles(home, { 'keys/one': 'key', 'samples/offer.txt': 'Offer' })
  for (const path of ['..', '.', 'muster.db', 'keys', 'keys/one'])
    await expect(workspace.attach(projectId, [join(home, path)])).rejects.toThrow('own data or keys')
  expect(await workspace.attach(projectId, [join(home, 'samples/offer.txt')])).toMatchObject([
    { path: 'inputs/offer.txt' },
  ])
})
