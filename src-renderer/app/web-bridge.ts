import { create } from 'zustand'
import type { Reply } from '../../src-main/contract/errors.ts'
import type { EngineEvent } from '../../src-main/contract/events.ts'
import type { Bridge } from '../../src-main/contract/host.ts'

const token = new URLSearchParams(location.search).get('token') ?? ''
const AUTHORIZATION = `Bearer ${token}`
const UNREACHABLE: Reply<never> = {
  ok: false,
  error: { code: 'unavailable', message: 'Muster is not answering.', next: 'Check that it is still running.' },
}

/** `refused` means that the server answers but does not take this page's token. */
export const useConnection = create<'open' | 'lost' | 'refused'>(() => 'open')

export function webBridge(): Omit<Bridge<File>, 'pathForFile'> {
  const source = new EventSource(`/api/events?${new URLSearchParams({ token })}`)
  // No snapshot is read before the stream is open, or a change could fall between the two.
  const settled = new Promise<void>((resolve) => {
    source.addEventListener('open', () => {
      // Events were missed. The place and all drafts are stored, so a new page loses nothing.
      if (useConnection.getState() !== 'open') location.reload()
      resolve()
    })
    source.addEventListener('error', () => {
      useConnection.setState(source.readyState === EventSource.CLOSED ? 'refused' : 'lost')
      resolve()
    })
  })

  return {
    async call(name, input) {
      await settled
      const headers = { authorization: AUTHORIZATION, 'content-type': 'application/json' }
      return fetch(`/api/call/${name}`, { method: 'POST', headers, body: JSON.stringify(input) })
        .then((response) => response.json() as Promise<Reply>)
        .catch(() => UNREACHABLE)
    },
    subscribe(listener) {
      const receive = ({ data }: MessageEvent<string>): void => listener(JSON.parse(data) as EngineEvent[])
      source.addEventListener('message', receive)
      return () => source.removeEventListener('message', receive)
    },
  }
}

/** Uses XMLHttpRequest because fetch cannot report an upload's progress. */
export function upload(form: FormData, onProgress: (share: number) => void): Promise<Reply<string[]>> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest()
    request.open('POST', '/api/upload')
    request.setRequestHeader('authorization', AUTHORIZATION)
    request.responseType = 'json'
    request.upload.addEventListener('progress', ({ loaded, total }) => onProgress(loaded / total))
    request.addEventListener('loadend', () => resolve((request.response as Reply<string[]> | null) ?? UNREACHABLE))
    request.send(form)
  })
}

/** One of a project's files, or without a path, the project's archive. */
export async function fetchFile(file: { projectId: string; path?: string }): Promise<Reply<Blob>> {
  try {
    const response = await fetch(`/api/${file.path ? 'file' : 'archive'}?${new URLSearchParams(file)}`, {
      headers: { authorization: AUTHORIZATION },
    })
    return response.ok ? { ok: true, value: await response.blob() } : ((await response.json()) as Reply<never>)
  } catch {
    const message = `${file.path ?? 'The archive'} could not be downloaded, because Muster stopped answering.`
    return {
      ok: false,
      error: { code: 'unavailable', message, next: 'Check that it is still running, and try again.' },
    }
  }
}
