import { expect, test } from 'vitest'
import { MusterError } from '../../src-main/contract/errors.ts'
import { reloader } from './snapshot.ts'

function setUp() {
  const reads: PromiseWithResolvers<string>[] = []
  const state = {}
  const read = () => reads[reads.push(Promise.withResolvers()) - 1]!.promise
  return { reads, state, reload: reloader(read, (change) => Object.assign(state, change)) }
}

test('requests during a read cause exactly one more, after it', async () => {
  const { reads, state, reload } = setUp()
  for (let request = 0; request < 5; request++) reload()
  expect(reads).toHaveLength(1)

  reads[0]!.resolve('old')
  await expect.poll(() => reads.length).toBe(2)
  reads[1]!.resolve('new')
  await expect.poll(() => state).toEqual({ data: 'new' })
  expect(reads).toHaveLength(2)
})

test('a failure keeps the last data, and the next success clears it', async () => {
  const { reads, state, reload } = setUp()
  reload()
  reads[0]!.resolve('first')
  await expect.poll(() => state).toEqual({ data: 'first' })

  reload()
  reads[1]!.reject(new MusterError('unavailable', 'Gone.'))
  await expect.poll(() => state).toEqual({ data: 'first', error: { code: 'unavailable', message: 'Gone.' } })

  reload()
  reads[2]!.resolve('second')
  await expect.poll(() => state).toEqual({ data: 'second' })
})
