/** Text that passes between threads without being copied, which for megabytes would stall the main one. */
export type SharedText = SharedArrayBuffer

export function share(text: string): SharedText {
  const shared = new SharedArrayBuffer(Buffer.byteLength(text))
  Buffer.from(shared).write(text)
  return shared
}

export const unshare = (shared: SharedText): string => Buffer.from(shared).toString()
