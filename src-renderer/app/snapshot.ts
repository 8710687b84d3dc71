import { type ErrorShape, toErrorShape } from '../../src-main/contract/errors.ts'

export interface SnapshotState<Data> {
  /** Undefined until the first answer. It stays while a newer one loads. */
  data: Data | undefined
  error: ErrorShape | undefined
}

export const LOADING: SnapshotState<never> = { data: undefined, error: undefined }

/** A busy project changes every frame, which is more often than anyone can read. */
const REST_MS = 50

/**
 * Gives a function that reads again. One read runs at a time and a request during it causes one more, so answers
 * never arrive out of order and the last one is never older than the last request.
 */
export function reloader<Data>(
  read: () => Promise<Data>,
  publish: (state: Partial<SnapshotState<Data>>) => void,
): () => void {
  let busy = false
  let wanted = false

  async function drain(): Promise<void> {
    busy = true
    while (wanted) {
      wanted = false
      await read().then(
        (data) => publish({ data, error: undefined }),
        (error: unknown) => publish({ error: toErrorShape(error) }),
      )
      if (wanted) await new Promise((resolve) => setTimeout(resolve, REST_MS))
    }
    busy = false
  }

  return () => {
    wanted = true
    if (!busy) void drain()
  }
}
