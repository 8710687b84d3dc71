import { expect, test } from 'vitest'
import { patchLines } from './patch.ts'

test('numbers the lines, and tells content from headers', () => {
  const patch =
    'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -7,2 +9,2 @@ function f\n keep\n--- old\n+++ new\n\\ No newline at end of file'
  expect(patchLines(patch)).toEqual([
    { change: 'gap', text: 'function f' },
    { change: 'same', text: 'keep', before: 7, after: 9 },
    { change: 'removed', text: '-- old', before: 8 },
    { change: 'added', text: '++ new', after: 10 },
  ])
})
