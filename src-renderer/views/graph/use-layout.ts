import Elk, { type ELK } from 'elkjs/lib/elk-api.js'
// oxlint-disable-next-line import/default -- Vite makes the default export.
import ElkWorker from 'elkjs/lib/elk-worker.min.js?worker'
import { useEffect, useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../../src-main/contract/errors.ts'
import { AFTER_FIRST_PAINT_MS } from '../../app/preloaded.tsx'
import { type Layout, layOut } from './layout.ts'
import type { Structure } from './structure.ts'

let elk: ELK | undefined
const startElk = (): ELK => (elk ??= new Elk({ workerFactory: () => new ElkWorker() }))
// The worker takes longer to load than a plan takes to lay out.
setTimeout(startElk, AFTER_FIRST_PAINT_MS)

const layouts = new WeakMap<Structure, Layout>()

/** The last layout stays until the next one is ready. */
export function useLayout(structure: Structure): { layout?: Layout; error?: ErrorShape } {
  const [latest, setLatest] = useState<{ layout?: Layout; error?: ErrorShape }>({ layout: layouts.get(structure) })
  useEffect(() => {
    let wanted = true
    const known = layouts.get(structure)
    const pending = known ? Promise.resolve(known) : layOut(structure, startElk)
    pending.then(
      (layout) => {
        layouts.set(structure, layout)
        if (wanted) setLatest({ layout })
      },
      (error: unknown) => wanted && setLatest({ error: toErrorShape(error) }),
    )
    return () => {
      wanted = false
    }
  }, [structure])
  return latest
}
