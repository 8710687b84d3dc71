export type Tone = 'idle' | 'run' | 'need' | 'fail' | 'done'

export const INK: Record<Tone, string> = {
  idle: 'text-muted',
  run: 'text-run',
  need: 'text-need',
  fail: 'text-fail',
  done: 'text-done',
}

export const WASH: Record<Tone, string> = {
  idle: 'bg-selected',
  run: 'bg-run-soft',
  need: 'bg-need-soft',
  fail: 'bg-fail-soft',
  done: 'bg-done-soft',
}
